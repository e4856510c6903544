import { HowdahError, isHowdahError, messageOf, type FileWriter } from '@howdah/contracts';
import { chunkChecksums } from '@howdah/io';
import { sleep } from '@howdah/flow';
import { ignore } from '../common/mutex.js';
import type { Flushed, Lease } from '../protocol/client-protocol.js';
import type { Packet } from '../protocol/transfer-protocol.js';
import { SOFT_LEASE_MS } from '../settings.js';
import type { ClientContext } from './context.js';
import { DataStreamer, type StreamedFile } from './data-streamer.js';

/** A writer that gives up does not wait long to say so: its lease runs out anyway. */
const ABANDON_TIMEOUT_MS = 5000;
const RECONNECT_PAUSE_MS = 250;

/** A file being written in HDFS. The caller awaits each call before the next. */
export interface HdfsWriter extends FileWriter {
  /** Everything written so far is durable, and readers see it, once this resolves. */
  sync(): Promise<void>;
  /** Gives up. The file is closed with what was synced or filled whole blocks; a draft goes. */
  abort(): Promise<void>;
}

/** Cuts a file into blocks and the blocks into packets. */
export class OutputStream implements HdfsWriter {
  private readonly stopped = new AbortController();
  private readonly file: StreamedFile;
  private block?: { readonly streamer: DataStreamer; readonly done: Promise<void> };
  /** Where in its block the next packet starts. */
  private offset: number;
  private packet?: Uint8Array;
  private filledBytes = 0;
  /** What is left of the buffer that packets are cut from. A flush drops it. */
  private room?: Uint8Array;
  private hasUnsyncedBytes = false;
  private renewedAtMs: number;
  private closed?: Promise<void>;
  private abandoned?: Promise<void>;

  constructor(
    private readonly context: ClientContext,
    private readonly path: string,
    private readonly lease: Lease,
    by: 'create' | 'append',
    /** Called when the lease is no longer wanted. */
    private readonly onEnd: () => void,
  ) {
    const stream = context.nameStream();
    context.report({ type: 'file.opened', stream, path, by });
    this.file = { handle: lease.handle, stream, excluded: new Map(), signal: this.stopped.signal };
    this.offset = lease.tailBytes;
    this.renewedAtMs = context.clock.now();
  }

  write(data: Uint8Array): Promise<void> {
    return this.step(async () => {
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
    return this.step(async () => {
      if (this.hasUnsyncedBytes) await this.commit(await this.flush('sync'));
    });
  }

  close(): Promise<void> {
    return (this.closed ??= this.step(async () => {
      const { caller, nameNode, report } = this.context;
      const { handle, stream, signal } = this.file;
      const flushed = this.block || this.packet ? await this.flush('last') : undefined;
      await caller.change(
        nameNode.complete,
        { handle, flushed },
        { signal, waitsOutSafeMode: true },
      );
      const last = flushed && { committedBytes: flushed.block.sizeBytes };
      report({ type: 'file.closed', stream, path: this.path, ...last });
      this.abandoned = Promise.resolve();
      this.stop(new HowdahError('CLOSED', `${this.path} has been closed.`));
    }));
  }

  abort(): Promise<void> {
    return this.fail(new HowdahError('CLOSED', `The writer of ${this.path} has given up.`));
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

  /** Keeps a call to the NameNode open until the writer ends. If this process dies, so does the call. */
  async stayConnected(): Promise<void> {
    const { nameNode, clock } = this.context;
    const { handle, signal } = this.file;
    while (!signal.aborted) {
      await nameNode.watchLease({ handle }, { signal, timeoutMs: Infinity }).catch(ignore);
      await sleep(clock, RECONNECT_PAUSE_MS, signal).catch(ignore);
    }
  }

  /** Hears how a renewal went. During a close, a lease that is gone may be the close's own doing. */
  renewed(isHeld: boolean): void {
    this.renewedAtMs = this.context.clock.now();
    const problem = 'The file has been deleted, or its lease recovered.';
    if (!isHeld && !this.closed) void this.fail(new HowdahError('LEASE_EXPIRED', problem));
  }

  /** After a stall the file may be another's, and a write must not seem to succeed. */
  private async checkLease(): Promise<void> {
    const { caller, nameNode } = this.context;
    const { handle, signal } = this.file;
    const lost = await caller.ask(nameNode.renewLease, { handles: [handle] }, { signal });
    this.renewed(lost.length === 0);
    signal.throwIfAborted();
  }

  private stop(error: unknown): void {
    const isNews = isHowdahError(error) && error.code !== 'CLOSED';
    const problem = `Cannot write ${this.path}. ${messageOf(error)}`;
    this.stopped.abort(isNews ? new HowdahError(error.code, problem, { cause: error }) : error);
    this.onEnd();
  }

  /** Does one call. After a failure, this and every later call throw the same error. */
  private async step(work: () => Promise<void>): Promise<void> {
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
    const sizeBytes = this.packetCapacity();
    if (!this.room?.length) {
      const packets = this.block?.streamer.queues.batchLength(sizeBytes) ?? 1;
      this.room = new Uint8Array(sizeBytes * packets);
    }
    const packet = this.room.subarray(0, sizeBytes);
    this.room = this.room.subarray(sizeBytes);
    return packet;
  }

  /** A packet that starts inside a chunk, after a sync or an append, only completes that chunk. */
  private packetCapacity(): number {
    const { blockSizeBytes, chunkBytes } = this.lease.layout;
    const inChunk = this.offset % chunkBytes;
    const chunks = Math.max(1, Math.floor(this.context.settings.packetBytes / chunkBytes));
    const wanted = inChunk > 0 ? chunkBytes - inChunk : chunks * chunkBytes;
    return Math.min(wanted, blockSizeBytes - this.offset);
  }

  private async enqueue(flush?: Packet['flush']): Promise<void> {
    const { offset } = this;
    const data = this.packet?.subarray(0, this.filledBytes) ?? new Uint8Array(0);
    const checksums = chunkChecksums(data, this.lease.layout.chunkBytes);
    this.packet = undefined;
    this.filledBytes = 0;
    this.offset += data.length;
    if (!this.block) {
      const streamer = new DataStreamer(this.context, this.file, offset > 0);
      this.block = { streamer, done: streamer.run().catch((error: unknown) => this.fail(error)) };
    }
    await this.block.streamer.queues.add({ offset, data, checksums, flush }, this.file.signal);
  }

  /** Waits until every node in the pipeline has all so far on disk. */
  private async flush(kind: 'sync' | 'last'): Promise<Flushed> {
    this.room = undefined;
    await this.enqueue(kind);
    const { streamer, done } = this.block!;
    await streamer.queues.drained(this.file.signal);
    if (kind === 'last') {
      await done;
      this.block = undefined;
      this.offset = 0;
    }
    return streamer.acked!;
  }

  private async commit(flushed: Flushed): Promise<void> {
    const { caller, nameNode } = this.context;
    const { handle, signal } = this.file;
    await caller.change(
      nameNode.commitBlock,
      { handle, flushed },
      { signal, waitsOutSafeMode: true },
    );
    this.hasUnsyncedBytes = false;
  }
}
