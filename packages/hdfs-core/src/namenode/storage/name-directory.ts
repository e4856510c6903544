import type { Storage, StorageWriter } from '@howdah/contracts';
import { ignore } from '../../common/mutex.js';

/** One of the places where the NameNode keeps its image and its edit log. */
export class NameDirectory {
  private segment?: { readonly name: string; readonly writer: StorageWriter; syncedBytes: number };

  constructor(
    /** Its files. */
    readonly storage: Storage,
    /** What to call it in a message. */
    readonly label: string,
  ) {}

  /** Ends the segment that it is writing, and begins another. */
  async startSegment(name: string): Promise<void> {
    await this.segment?.writer.close();
    await this.storage.delete(name);
    this.segment = { name, writer: await this.storage.create(name), syncedBytes: 0 };
    await this.segment.writer.sync();
  }

  /** Adds a record to the segment, durably. */
  async write(record: Uint8Array): Promise<void> {
    const segment = this.segment!;
    await segment.writer.append(record);
    await segment.writer.sync();
    segment.syncedBytes += record.length;
  }

  /** Lets go of the segment. */
  async close(): Promise<void> {
    await this.segment?.writer.close().catch(ignore);
  }

  /** Once it is closed: removes whatever a failed write left behind. */
  async rollBack(): Promise<void> {
    if (this.segment) await this.storage.truncate(this.segment.name, this.segment.syncedBytes);
  }
}
