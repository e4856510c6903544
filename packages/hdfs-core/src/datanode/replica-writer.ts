import { HowdahError, type Storage, type StorageWriter } from '@howdah/contracts';
import { checksum, CHECKSUM_BYTES, chunkChecksums, viewOf } from '@howdah/io';
import { ignore, Mutex } from '../common/mutex.js';
import type { Packet } from '../protocol/transfer-protocol.js';
import { ReplicaMeta, type ReplicaFiles } from './replica-meta.js';
import { readPackets, verifyPacket } from './replica-reader.js';

/** Packets are gathered up to this size, and appended while the next arrive. */
const BATCH_BYTES = 512 * 1024;

/** Adds packets to a replica's files. */
export class ReplicaWriter {
  private readonly disk = new Mutex();
  private batch: Uint8Array[] = [];
  private batchBytes = 0;
  private buffer = new Uint8Array(0);
  private appending?: Promise<void>;
  private flushedBytes: number;
  private failure?: { readonly error: unknown };
  private closed?: Promise<void>;

  /** Hears how many bytes are durable, after each flush. */
  onFlush: (sizeBytes: number) => void = ignore;

  private constructor(
    private readonly meta: ReplicaMeta,
    private readonly files: readonly [data: StorageWriter, meta: StorageWriter],
  ) {
    this.flushedBytes = meta.sizeBytes;
  }

  /** Begins a replica whose files do not exist. */
  static async create(
    storage: Storage,
    files: ReplicaFiles,
    { generation, chunkBytes }: Pick<ReplicaMeta, 'generation' | 'chunkBytes'>,
  ): Promise<ReplicaWriter> {
    const writers = await openBoth(files, (name) => storage.create(name));
    return new ReplicaWriter(new ReplicaMeta(generation, chunkBytes), writers);
  }

  /** Cuts a replica back to `offset`, gives it a new stamp, and opens it for more. */
  static async reopen(
    storage: Storage,
    files: ReplicaFiles,
    meta: ReplicaMeta,
    { generation, offset }: { generation: number; offset: number },
  ): Promise<ReplicaWriter> {
    // The chunk that is cut needs a new checksum, which must not vouch for old damage.
    for await (const packet of readPackets(storage, files.data, meta, offset - 1, offset)) {
      verifyPacket(packet);
      const kept = packet.data.subarray(0, offset - packet.offset);
      meta.setChecksums(packet.offset, chunkChecksums(kept, meta.chunkBytes));
    }
    Object.assign(meta, { generation, sizeBytes: offset });
    await storage.truncate(files.meta, meta.storedBytes);
    const log = await storage.append(files.meta);
    await log.append(meta.recordSince(offset)).finally(() => log.close());
    await storage.truncate(files.data, offset);
    return new ReplicaWriter(meta, await openBoth(files, (name) => storage.append(name)));
  }

  /** How many bytes it has taken. */
  get sizeBytes(): number {
    return this.meta.sizeBytes;
  }

  /** Takes a packet, waiting while the disk is more than a batch behind. */
  async write({ offset, data, checksums }: Packet): Promise<void> {
    const { meta } = this;
    if (this.closed) throw new HowdahError('CLOSED', 'The replica has been closed.');
    const inChunk = offset % meta.chunkBytes;
    const fits = inChunk === 0 || inChunk + data.length <= meta.chunkBytes;
    const chunks = Math.ceil(data.length / meta.chunkBytes);
    if (offset !== meta.sizeBytes || !fits || checksums.length !== chunks * CHECKSUM_BYTES) {
      throw new HowdahError('PROTOCOL_ERROR', `The packet at offset ${offset} does not fit.`);
    }
    if (inChunk === 0) {
      meta.setChecksums(offset, checksums);
    } else {
      // A CRC can be carried on, so the start of the chunk need not be read again.
      verifyPacket({ offset, data, checksums, chunkBytes: meta.chunkBytes });
      const sum = viewOf(meta.checksums(offset, offset));
      sum.setUint32(0, checksum(data, sum.getUint32(0)));
    }
    meta.sizeBytes += data.length;
    this.batch.push(data);
    this.batchBytes += data.length;
    if (this.batchBytes < BATCH_BYTES) return;
    const earlier = this.appending;
    this.appending = this.appendBatch();
    this.appending.catch(ignore);
    await earlier;
  }

  /** Makes all that it has taken durable: first the bytes, then the record that vouches for them. */
  flush(): Promise<void> {
    const { sizeBytes } = this.meta;
    const record = this.meta.recordSince(this.flushedBytes);
    const [data, log] = this.files;
    this.appendBatch().catch(ignore);
    return this.onDisk(async () => {
      if (sizeBytes === this.flushedBytes) return;
      await data.sync();
      await log.append(record);
      await log.sync();
      this.flushedBytes = sizeBytes;
      this.onFlush(sizeBytes);
    });
  }

  /** Flushes, and lets go of the files even if that fails. Safe to repeat. */
  close(): Promise<void> {
    const release = (): Promise<unknown> => Promise.allSettled(this.files.map((f) => f.close()));
    return (this.closed ??= this.flush().finally(release));
  }

  private appendBatch(): Promise<void> {
    const { batch, batchBytes } = this;
    this.batch = [];
    this.batchBytes = 0;
    return this.onDisk(async () => {
      if (batchBytes === 0) return;
      if (batch.length === 1) return this.files[0].append(batch[0]!);
      if (this.buffer.length < batchBytes) this.buffer = new Uint8Array(batchBytes);
      let at = 0;
      for (const data of batch) {
        this.buffer.set(data, at);
        at += data.length;
      }
      await this.files[0].append(this.buffer.subarray(0, batchBytes));
    });
  }

  /** After a failure the files hold who knows what, so nothing more is written. */
  private onDisk(work: () => Promise<void>): Promise<void> {
    return this.disk.run(async () => {
      if (this.failure) throw this.failure.error;
      await work().catch((error: unknown) => {
        this.failure = { error };
        throw error;
      });
    });
  }
}

async function openBoth(
  files: ReplicaFiles,
  open: (name: string) => Promise<StorageWriter>,
): Promise<[StorageWriter, StorageWriter]> {
  const data = await open(files.data);
  try {
    return [data, await open(files.meta)];
  } catch (error) {
    await data.close().catch(ignore);
    throw error;
  }
}
