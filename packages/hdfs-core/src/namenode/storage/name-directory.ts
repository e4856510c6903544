import { HowdahError, required, type Storage, type StorageWriter } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import {
  comparePositions,
  listNameFiles,
  nameOf,
  UNFINISHED_IMAGE,
  type Position,
} from './name-files.js';

/** One of the places where the NameNode keeps its image and its edit log. */
export class NameDirectory {
  private segment?: { readonly name: string; readonly writer: StorageWriter };
  /** The files that a start would load, each with the number of its bytes that are durable. */
  private readonly durableBytes = new Map<string, number>();
  private fault?: unknown;

  constructor(
    readonly storage: Storage,
    /** What to call it in a message. */
    readonly label: string,
  ) {}

  /** Ends the segment that it is writing, and begins another. */
  async startSegment(name: string): Promise<void> {
    await this.segment?.writer.close();
    await this.storage.delete(name);
    this.segment = { name, writer: await this.storage.create(name) };
    this.durableBytes.set(name, 0);
    await this.segment.writer.sync();
  }

  /** Adds a record to the segment, durably. */
  async write(record: Uint8Array): Promise<void> {
    const segment = required(this.segment, 'the segment that is being written');
    await segment.writer.append(record);
    await segment.writer.sync();
    this.durableBytes.set(segment.name, this.durableSize(segment.name) + record.length);
  }

  /** Makes the unfinished image the one at `position`, and removes every file that it makes obsolete. */
  async installImage(position: Position): Promise<void> {
    const { storage, durableBytes } = this;
    const name = nameOf({ ...position, kind: 'fsimage' });
    const sizeBytes = await storage.size(UNFINISHED_IMAGE);
    // With no edit since the last image, this one takes its name, and may be shorter.
    durableBytes.delete(name);
    await storage.rename(UNFINISHED_IMAGE, name);
    durableBytes.set(name, sizeBytes);
    for (const file of await listNameFiles(storage)) {
      if (comparePositions(file, position) > 0 || nameOf(file) === name) continue;
      durableBytes.delete(nameOf(file));
      await storage.delete(nameOf(file));
    }
  }

  /** Throws if a file that a start would need is missing or cut short, and again at each later call. */
  async check(): Promise<void> {
    if (!this.fault) await this.checkFiles().catch((error: unknown) => (this.fault = error));
    if (this.fault) throw this.fault;
  }

  async close(): Promise<void> {
    await this.segment?.writer.close().catch(ignore);
  }

  /**
   * Once it is closed: removes whatever a failed write left behind.
   * @throws unless it then holds exactly the edits that were acknowledged.
   */
  async rollBack(): Promise<void> {
    const name = this.segment?.name;
    if (name) await this.storage.truncate(name, this.durableSize(name));
    await this.checkFiles();
  }

  private durableSize(segment: string): number {
    return required(this.durableBytes.get(segment), 'the size of the current segment');
  }

  private async checkFiles(): Promise<void> {
    const checks = [...this.durableBytes].map(async ([name, sizeBytes]) => {
      try {
        if ((await this.storage.size(name)) >= sizeBytes) return;
        throw new HowdahError('CORRUPT_DATA', `${name} in ${this.label} has been cut short.`);
      } catch (error) {
        // A checkpoint may have replaced it meanwhile.
        if (this.durableBytes.get(name) === sizeBytes) throw error;
      }
    });
    await Promise.all(checks);
  }
}
