import {
  HowdahError,
  isHowdahError,
  messageOf,
  required,
  type FileWriter,
} from '@howdah/contracts';
import { ignore, sleep } from '@howdah/flow';
import { chunkChecksums } from '@howdah/io';
import type { Flushed, Lease } from '../protocol/client-protocol.js';
import type { Packet } from '../protocol/transfer-protocol.js';
import { SOFT_LEASE_MS } from '../settings.js';
import { PacketAllocator } from './batch.js';
import type { ClientContext } from './context.js';
import { DataStreamer, type StreamedFile } from './data-streamer.js';

/** An aborted writer does not wait long for the NameNode, since its lease expires anyway. */
const ABANDON_TIMEOUT_MS = 5000;
const RECONNECT_PAUSE_MS = 250;

/**
 * A file being written in HDFS. Await each call before the next.
 *
 * @example
 * ```ts
 * const file = await hdfs.create('/logs/today.txt');
 * await file.write(new TextEncoder().encode('started\n'));
 * await file.sync(); // Readers now see the line.
 * await file.close();
 * ```
 *
 * @see [Writing a file](manual:hdfs-write)
 * @see [HDFS-5](manual:spec/hdfs#hdfs-5)
 * @see [HDFS-10](manual:spec/hdfs#hdfs-10)
 */
export interface HdfsWriter extends FileWriter {
  /** Everything written so far is durable, and readers see it, once this resolves. */
  sync(): Promise<void>;
  /** Stops writing. The file keeps its synced bytes and its full blocks. A draft is deleted. */
  abort(): Promise<void>;
}

/** The block that is being written. */
interface OpenBlock {
  readonly streamer: DataStreamer;
  /** Resolves when the streamer has ended. Its failure becomes the writer's. */
  readonly done: Promise<void>;
}

/** Hadoop's DFSOutputStream: cuts a file into blocks, and the blocks into packets. */
export class OutputStream implements HdfsWriter {
  private readonly stopped = new AbortController();
  private readonly file: StreamedFile;
  private readonly allocator = new PacketAllocator();
  private block?: OpenBlock;
  /** Where in its block the next packet starts. */
  private offset: number;
  /** The data of the packet that is being filled. */
  private packet?: Uint8Array;
  private filledBytes = 0;
  private hasUnsyncedBytes = false;
  private renewedAtMs: number;
  private closed?: Promise<void>;
  private abandoned?: Promise<void>;

  constructor(
    private readonly context: ClientContext,
    private readonly path: string,
    private readonly lease: Lease,
    by: 'create' | 'append',
    /** Called when the lease no longer needs renewing. */
    private readonly onEnd: () => void,
  ) {
    const stream = context.nameStream();
    context.report({ type: 'file.opened', stream, path, by });
    this.file = { handle: lease.handle, stream, excluded: new Map(), signal: this.stopped.signal };
    this.offset = lease.tailBytes;
    this.renewedAtMs = context.clock.now();
  }

  async write(data: Uint8Array): Promise<void> {
    checkBytes(data);
    await this.guarded(async () => {
      if (this.context.clock.now() - this.renewedAtMs > SOFT_LEASE_MS) await this.checkLease();
      for (let at = 0; at < data.length;) {
        const packet = (this.packet ??= this.newPacket());
        const part = data.subarray(at, at + packet.length - this.filledBytes);
        packet.set(part, this.filledBytes);
        at += part.length;
        this.filledBytes += part.length;
        this.hasUnsyncedBytes = true;
        if (this.filledBytes < packet.length) return;
        if (this.offset + packet.length < this.lease.layout.blockSizeBytes) await this.enqueue();
        else await this.commit(await this.flush('last'));
      }
    });
  }

  sync(): Promise<void> {
    return this.guarded(async () => {
      if (this.hasUnsyncedBytes) await this.commit(await this.flush('sync'));
    });
  }

  close(): Promise<void> {
    return (this.closed ??= this.guarded(async () => {
      const { caller, nameNode, report } = this.context;
      const { handle, stream, signal } = this.file;
      const flushed = this.block || this.packet ? await this.flush('last') : undefined;
      await caller.change(
        nameNode.complete,
        { handle, flushed },
        { signal, retriesInSafeMode: true },
      );
      const last = flushed && { committedBytes: flushed.block.sizeBytes };
      report({ type: 'file.closed', stream, path: this.path, ...last });
      this.abandoned = Promise.resolve();
      this.stop(new HowdahError('CLOSED', `${this.path} has been closed.`));
    }));
  }

  abort(): Promise<void> {
    return this.fail(new HowdahError('CLOSED', `The writer of ${this.path} was aborted.`));
  }

  /** Ends the writer with `error`, unless it has ended, and gives the lease back. */
  fail(error: unknown): Promise<void> {
    const { handle, stream, signal } = this.file;
    if (!signal.aborted) {
      const reason = messageOf(error);
      this.context.report({ type: 'file.abandoned', stream, path: this.path, reason });
    }
    this.stop(error);
    return (this.abandoned ??= this.context.nameNode
      .abandonFile({ handle }, { timeoutMs: ABANDON_TIMEOUT_MS })
      .catch(ignore));
  }

  /** Keeps a call open until the writer ends, so that the NameNode sees if this process dies. */
  async stayConnected(): Promise<void> {
    const { nameNode, clock } = this.context;
    const { handle, signal } = this.file;
    while (!signal.aborted) {
      await nameNode.watchLease({ handle }, { signal, timeoutMs: Infinity }).catch(ignore);
      await sleep(clock, RECONNECT_PAUSE_MS, signal).catch(ignore);
    }
  }

  /** Takes the result of a renewal. A close releases the lease, so losing it then is not a failure. */
  onRenewal(isHeld: boolean): void {
    this.renewedAtMs = this.context.clock.now();
    const problem = 'The file has been deleted, or its lease recovered.';
    if (!isHeld && !this.closed) void this.fail(new HowdahError('LEASE_EXPIRED', problem));
  }

  /** After a long pause another writer may have the file, and a write must not seem to succeed. */
  private async checkLease(): Promise<void> {
    const { caller, nameNode } = this.context;
    const { handle, signal } = this.file;
    const lost = await caller.ask(nameNode.renewLease, { handles: [handle] }, { signal });
    this.onRenewal(lost.length === 0);
    signal.throwIfAborted();
  }

  private stop(error: unknown): void {
    const needsPath = isHowdahError(error) && error.code !== 'CLOSED';
    const problem = `Cannot write ${this.path}. ${messageOf(error)}`;
    this.stopped.abort(needsPath ? new HowdahError(error.code, problem, { cause: error }) : error);
    this.onEnd();
  }

  /** Runs one public method. After a failure, this and every later call throw the same error. */
  private async guarded(work: () => Promise<void>): Promise<void> {
    const { signal } = this.stopped;
    try {
      signal.throwIfAborted();
      await work();
    } catch (error) {
      await this.fail(error);
      throw signal.reason;
    }
  }

  private newPacket(): Uint8Array {
    return this.allocator.allocate(this.packetCapacity(), this.block?.streamer.queue.length ?? 0);
  }

  /** A packet that starts inside a chunk, after a sync or an append, only completes that chunk. */
  private packetCapacity(): number {
    const { blockSizeBytes, chunkBytes } = this.lease.layout;
    const inChunk = this.offset % chunkBytes;
    const chunks = Math.max(1, Math.floor(this.context.settings.packetBytes / chunkBytes));
    const wanted = inChunk > 0 ? chunkBytes - inChunk : chunks * chunkBytes;
    return Math.min(wanted, blockSizeBytes - this.offset);
  }

  /** Adds checksums to the packet that is being filled, and queues it for the pipeline. */
  private async enqueue(flush?: Packet['flush']): Promise<OpenBlock> {
    const { offset } = this;
    const data = this.packet?.subarray(0, this.filledBytes) ?? new Uint8Array(0);
    const checksums = chunkChecksums(data, this.lease.layout.chunkBytes);
    this.packet = undefined;
    this.filledBytes = 0;
    this.offset += data.length;
    const block = (this.block ??= this.openBlock(offset > 0));
    await block.streamer.queue.add({ offset, data, checksums, flush }, this.file.signal);
    return block;
  }

  private openBlock(isAppend: boolean): OpenBlock {
    const streamer = new DataStreamer(this.context, this.file, isAppend);
    return { streamer, done: streamer.run().catch((error: unknown) => this.fail(error)) };
  }

  /** Waits until every node in the pipeline has everything so far on disk. */
  private async flush(kind: 'sync' | 'last'): Promise<Flushed> {
    this.allocator.endBatch();
    const { streamer, done } = await this.enqueue(kind);
    await streamer.queue.drained(this.file.signal);
    if (kind === 'last') {
      await done;
      this.block = undefined;
      this.offset = 0;
    }
    return required(streamer.acked, 'the ack of a flush');
  }

  private async commit(flushed: Flushed): Promise<void> {
    const { caller, nameNode } = this.context;
    const { handle, signal } = this.file;
    await caller.change(
      nameNode.commitBlock,
      { handle, flushed },
      { signal, retriesInSafeMode: true },
    );
    this.hasUnsyncedBytes = false;
  }
}

/** JavaScript callers can pass anything, and an `ArrayBuffer`, for one, would write nothing. */
function checkBytes(data: unknown): void {
  const type = Object.prototype.toString.call(data).slice('[object '.length, -1);
  if (type === 'Uint8Array') return;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `write() takes a Uint8Array, but was given a value of type ${type}. To write text, pass ` +
      'new TextEncoder().encode(text).',
  );
}
