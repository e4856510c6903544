import { createHash } from 'node:crypto';
import { childPath, HowdahError } from '@howdah/contracts';
import { realPathOf } from './staging.js';
import { uriOf, type Entry, type Place } from './volume.js';
import { walkTree } from './walk.js';

/** What a copy has ahead of it. */
export interface Survey {
  /** The files' lengths, added up. */
  readonly sizeBytes: number;
  /** A digest of every name, length and time. It changes when the tree does. */
  readonly fingerprint: string;
  /** A file that somebody is still writing, if there is one. */
  readonly openFile?: Entry;
}

/**
 * Goes through a tree that is to be copied to `target`, so that a refusal comes before any work.
 * @throws `INVALID_ARGUMENT` for a copy into itself; the problem of an entry that cannot be read.
 */
export async function survey(source: Entry, target: Place, signal: AbortSignal): Promise<Survey> {
  const realTarget = source.volume === target.volume ? await realPathOf(target) : undefined;
  const hash = createHash('sha256');
  let sizeBytes = 0;
  let openFile: Entry | undefined;
  for await (const entry of walkTree(source, { followsLinks: true })) {
    signal.throwIfAborted();
    if (entry.problem) throw entry.problem;
    if (realTarget && (entry === source || entry.isLink)) {
      const real = await realPathOf(entry);
      if (childPath(realTarget, '').startsWith(childPath(real, ''))) {
        const problem = `${uriOf(entry)} cannot be copied ${real === realTarget ? 'onto' : 'into'} itself`;
        throw new HowdahError('INVALID_ARGUMENT', `${problem}, to ${uriOf(target)}.`);
      }
    }
    hash.update(`${entry.path}\0${entry.sizeBytes}\0${entry.modifiedMs}\0`);
    sizeBytes += entry.sizeBytes;
    if (entry.isOpen) openFile = entry;
  }
  return { sizeBytes, fingerprint: hash.digest('hex'), openFile };
}
