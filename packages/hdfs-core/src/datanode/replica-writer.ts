import { HowdahError, type Storage, type StorageWriter } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { checksum, CHECKSUM_BYTES, chunkChecksums, viewOf } from '@howdah/io';
import { Mutex } from 'async-mutex';
import type { Packet } from '../protocol/transfer-protocol.js';
import { ReplicaMeta, type ReplicaFiles } from './replica-meta.js';
import { readPackets, verifyPacket } from './replica-reader.js';

/** Data is collected until there is this much, and then appended while more arrives. */
const APPEND_BYTES = 512 * 1024;

/** Adds packets to a replica's files. */
export class ReplicaWriter {
  private readonly disk = new Mutex();
  private pending: Uint8Array[] = [];
  private pendingBytes = 0;
  private buffer = new Uint8Array(0);
  private appending?: Promise<void>;
  private flushedBytes: number;
  private failure?: { readonly error: unknown };
  private closed?: Promise<void>;

  /** Called after each flush with how many bytes are durable. */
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
    // The chunk that is cut needs a new checksum, which must not hide earlier damage.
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

  /** The replica's length, counting the bytes that are not durable yet. */
  get sizeBytes(): number {
    return this.meta.sizeBytes;
  }

  /** Adds a packet. If it asks for a flush, everything so far is durable when this resolves. */
  async write(packet: Packet): Promise<void> {
    this.addChecksums(packet);
    await this.addData(packet.data);
    if (packet.flush === 'sync') await this.flush();
    if (packet.flush === 'last') await this.close();
  }

  private addChecksums({ offset, data, checksums }: Packet): void {
    const { meta } = this;
    if (this.closed) throw new HowdahError('CLOSED', 'The replica has been closed.');
    const inChunk = offset % meta.chunkBytes;
    const fits = inChunk === 0 || inChunk + data.length <= meta.chunkBytes;
    const chunks = Math.ceil(data.length / meta.chunkBytes);
    if (offset !== meta.sizeBytes || !fits || checksums.length !== chunks * CHECKSUM_BYTES) {
      throw new HowdahError(
        'PROTOCOL_ERROR',
        `The packet at offset ${offset} does not fit. It must start at offset ${meta.sizeBytes}, ` +
          'have one checksum for each chunk, and stay within a chunk if it starts inside one.',
      );
    }
    if (inChunk === 0) {
      meta.setChecksums(offset, checksums);
    } else {
      // A CRC can be continued, so the start of the chunk need not be read again.
      verifyPacket({ offset, data, checksums, chunkBytes: meta.chunkBytes });
      const sum = viewOf(meta.checksums(offset, offset));
      sum.setUint32(0, checksum(data, sum.getUint32(0)));
    }
  }

  /** Waits while the disk is more than one append behind. */
  private async addData(data: Uint8Array): Promise<void> {
    this.meta.sizeBytes += data.length;
    this.pending.push(data);
    this.pendingBytes += data.length;
    if (this.pendingBytes < APPEND_BYTES) return;
    const earlier = this.appending;
    this.appending = this.appendPending();
    this.appending.catch(ignore);
    await earlier;
  }

  /** Makes everything so far durable: first the bytes, then the meta record that covers them. */
  private flush(): Promise<void> {
    const { sizeBytes } = this.meta;
    const record = this.meta.recordSince(this.flushedBytes);
    const [data, log] = this.files;
    this.appendPending().catch(ignore);
    return this.onDisk(async () => {
      if (sizeBytes === this.flushedBytes) return;
      await data.sync();
      await log.append(record);
      await log.sync();
      this.flushedBytes = sizeBytes;
      this.onFlush(sizeBytes);
    });
  }

  /** Flushes, and closes the files even if that fails. Safe to repeat. */
  close(): Promise<void> {
    const release = (): Promise<unknown> => Promise.allSettled(this.files.map((f) => f.close()));
    return (this.closed ??= this.flush().finally(release));
  }

  private appendPending(): Promise<void> {
    const { pending, pendingBytes } = this;
    this.pending = [];
    this.pendingBytes = 0;
    return this.onDisk(async () => {
      if (pendingBytes === 0) return;
      const [first] = pending;
      if (first?.length === pendingBytes) return this.files[0].append(first);
      if (this.buffer.length < pendingBytes) this.buffer = new Uint8Array(pendingBytes);
      let at = 0;
      for (const data of pending) {
        this.buffer.set(data, at);
        at += data.length;
      }
      await this.files[0].append(this.buffer.subarray(0, pendingBytes));
    });
  }

  /** Runs one disk operation at a time. After a failure the files' state is unknown, so all fail. */
  private onDisk(work: () => Promise<void>): Promise<void> {
    return this.disk.runExclusive(async () => {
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
