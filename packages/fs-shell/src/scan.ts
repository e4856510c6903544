import { createHash } from 'node:crypto';
import { HowdahError, isUnfinishedCopy } from '@howdah/contracts';
import { isRewrittenCrcFile } from './crc-file.js';
import type { TransferGuard } from './guard.js';
import { identitiesAround, identityOf } from './identity.js';
import { entryAt, uriOf, type Entry, type Place } from './volume.js';
import { childrenOf } from './walk.js';

/** What decides which parts of a tree are copied. */
export interface TreeOptions {
  /** Whether each file gets a `.crc` file beside it. */
  readonly writesCrcFiles?: boolean;
  /** Called for each unfinished copy in the tree. These are left out. */
  readonly onUnfinished?: (entry: Entry) => void;
}

/** What is in a tree that is to be copied. */
export interface TreeScan {
  /** The sum of the files' lengths. */
  readonly sizeBytes: number;
  /** A digest of every name, length, time and version. It changes when the tree does. */
  readonly fingerprint: string;
  /** A file that somebody is still writing, if there is one. */
  readonly openFile?: Entry;
}

/** The children of a directory that a copy of it gets. */
export async function* childrenToCopy(
  directory: Entry,
  { writesCrcFiles, onUnfinished }: TreeOptions,
): AsyncGenerator<Entry, void> {
  for await (const child of childrenOf(directory)) {
    if (isUnfinishedCopy(child.path)) onUnfinished?.(child);
    else if (!writesCrcFiles || !(await isRewrittenCrcFile(child))) yield child;
  }
}

/**
 * Goes through a tree that is to be copied to `target`, so that a refusal comes before any work.
 * @throws `INVALID_ARGUMENT` for a copy into itself; the problem of an entry that cannot be read.
 */
export async function scanTree(
  source: Entry,
  target: Place,
  options: TreeOptions & { readonly signal: AbortSignal; readonly guard: TransferGuard },
): Promise<TreeScan> {
  const { signal, guard } = options;
  const hash = createHash('sha256');
  let sizeBytes = 0;
  let openFile: Entry | undefined;

  async function visit(entry: Entry): Promise<void> {
    signal.throwIfAborted();
    if (entry.problem) throw entry.problem;
    if (entry === source || entry.isLink) {
      await checkNotIntoItself(entry, target);
      await guard.checkRead(entry);
      await guard.addSources([entry], target);
    }
    hash.update([entry.path, entry.sizeBytes, entry.modifiedMs, entry.version, ''].join('\0'));
    sizeBytes += entry.sizeBytes;
    if (entry.isOpen) openFile = entry;
    if (entry.type === 'file') return;
    for await (const child of childrenToCopy(entry, options)) await visit(child);
  }

  await visit(source);
  return { sizeBytes, fingerprint: hash.digest('hex'), openFile };
}

async function checkNotIntoItself(entry: Entry, target: Place): Promise<void> {
  const depth = (await identitiesAround(target)).indexOf(await identityOf(entry));
  if (depth < 0) return;
  const isOnto = depth === 0 && (await entryAt(target)) !== undefined;
  const problem = `${uriOf(entry)} cannot be copied ${isOnto ? 'onto' : 'into'} itself`;
  throw new HowdahError('INVALID_ARGUMENT', `${problem}, to ${uriOf(target)}.`);
}
