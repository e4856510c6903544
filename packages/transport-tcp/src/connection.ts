import type { Socket } from 'node:net';
import { checkBytes, HowdahError, MAX_FRAME_BYTES, type Connection } from '@howdah/contracts';
import { FrameDecoder, headerOf } from './framing.js';

/** A sender waits while this much has not been taken by the kernel. */
const SEND_WINDOW_BYTES = 256 * 1024;
/** Reading pauses while this many chunks, of at most 64 KiB each, wait for the reader. */
const MAX_BACKLOG_CHUNKS = 4;

/** A {@link Connection} over a connected socket. */
export class TcpConnection implements Connection {
  /** Dropped at `close`, with all that it holds. */
  private decoder?: FrameDecoder = new FrameDecoder();
  private isEnded = false;
  private failure?: Error;
  private wakeReader?: () => void;
  private readonly waitingSenders: { resolve(): void; reject(error: Error): void }[] = [];

  constructor(
    private readonly socket: Socket,
    private readonly peer: string,
    private readonly lingerMs: number,
  ) {
    socket.on('data', (chunk: Uint8Array) => {
      if (!this.decoder) return;
      this.decoder.push(chunk);
      if (this.decoder.backlog >= MAX_BACKLOG_CHUNKS) socket.pause();
      this.wakeReader?.();
    });
    socket.on('drain', () => {
      for (const sender of this.waitingSenders.splice(0)) sender.resolve();
    });
    // A connection is never half open: a peer that sends no more reads no more.
    socket.on('end', () => this.destroy());
    socket.on('error', (error) => this.destroy(error));
  }

  async send(frame: Uint8Array): Promise<void> {
    checkBytes(frame, 'send');
    if (frame.length > MAX_FRAME_BYTES) {
      const problem = `A frame holds at most ${MAX_FRAME_BYTES} bytes, not ${frame.length}.`;
      throw new HowdahError('FRAME_TOO_LARGE', problem);
    }
    if (this.isEnded) throw this.lost();
    const { socket } = this;
    if (socket.writableCorked === 0) {
      // All that this turn sends leaves in one system call, before the event loop moves on.
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    socket.write(headerOf(frame));
    socket.write(frame);
    if (socket.writableLength < SEND_WINDOW_BYTES) return;
    await new Promise<void>((resolve, reject) => this.waitingSenders.push({ resolve, reject }));
  }

  async receive(maxBytes = MAX_FRAME_BYTES): Promise<Uint8Array | undefined> {
    while (this.decoder) {
      const frame = this.decoder.next(Math.min(maxBytes, MAX_FRAME_BYTES));
      if (typeof frame !== 'string') return frame;
      if (frame === 'too large') this.destroy();
      if (this.isEnded) break;
      this.socket.resume();
      await new Promise<void>((resolve) => (this.wakeReader = resolve));
    }
    this.decoder = undefined;
    return undefined;
  }

  close(): void {
    this.decoder = undefined;
    if (this.isEnded) return;
    this.end();
    // Keep reading, and discard the input, until the peer closes too. A socket that is destroyed with input
    // unread is reset, and a reset throws away the frames that are still on their way out.
    const { socket } = this;
    socket.end().resume().unref();
    const linger = setTimeout(() => socket.destroy(), this.lingerMs).unref();
    socket.on('close', () => clearTimeout(linger));
  }

  /** Closes the socket at once. The frames that have arrived can still be read. */
  private destroy(failure?: Error): void {
    this.failure ??= failure;
    this.socket.destroy();
    this.end();
  }

  private end(): void {
    this.isEnded = true;
    this.wakeReader?.();
    for (const sender of this.waitingSenders.splice(0)) sender.reject(this.lost());
  }

  private lost(): HowdahError {
    const problem = `The connection with ${this.peer} is closed.`;
    return new HowdahError('CONNECTION_LOST', problem, { cause: this.failure });
  }
}
