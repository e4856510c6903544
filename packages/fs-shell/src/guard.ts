import { HowdahError } from '@howdah/contracts';
import { identitiesAround, identityOf } from './identity.js';
import { entryAt, uriOf, type Entry, type Place } from './volume.js';

/**
 * What one command reads and what it has written, so that it never changes the first, and never
 * replaces or reads the second. A directory includes everything in it.
 */
export class TransferGuard {
  /** The sources' URIs, by identity. */
  private readonly sources = new Map<string, string>();
  private readonly written = new Set<string>();

  /** Notes the sources of a copy. One that holds `destination` will be refused, so it is skipped. */
  async addSources(sources: Iterable<Entry>, destination: Place): Promise<void> {
    const around = await identitiesAround(destination);
    for (const source of sources) {
      const identity = await identityOf(source);
      if (!around.includes(identity)) this.sources.set(identity, uriOf(source));
    }
  }

  /** Forgets a source that has been moved. The system may give its inode to a new file. */
  async removeSource(source: Entry): Promise<void> {
    this.sources.delete(await identityOf(source));
  }

  /** Notes a file or a whole tree that has been made. */
  async addWritten(target: Place): Promise<void> {
    const entry = await entryAt(target);
    if (entry) this.written.add(await identityOf(entry));
  }

  /** @throws `INVALID_ARGUMENT` if the command has written `source`. */
  async checkRead(source: Entry): Promise<void> {
    if (this.written.size === 0) return;
    if (!(await identitiesAround(source)).some((identity) => this.written.has(identity))) return;
    const problem = `${uriOf(source)} has just been written by this command, so it cannot be a source.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }

  /** @throws `INVALID_ARGUMENT` if `target` is in a source; `ALREADY_EXISTS` if it is a new file. */
  async checkWrite(source: Entry, target: Place): Promise<void> {
    const around = await identitiesAround(target);
    const refusal = `Cannot write ${uriOf(target)} from ${uriOf(source)}`;
    const other = around.map((identity) => this.sources.get(identity)).find(Boolean);
    if (other) {
      const problem = `${refusal}: that would change ${other}, which this command reads.`;
      throw new HowdahError('INVALID_ARGUMENT', `${problem} Choose another target.`);
    }
    if (!around.some((identity) => this.written.has(identity))) return;
    if ((await entryAt(target))?.type !== 'file') return;
    const problem = `${refusal}: this command has just written that file, and will not overwrite it.`;
    throw new HowdahError('ALREADY_EXISTS', `${problem} Give one of the two another name.`);
  }
}
