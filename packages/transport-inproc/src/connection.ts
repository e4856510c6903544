import { checkBytes, HowdahError, MAX_FRAME_BYTES, type Connection } from '@howdah/contracts';

/** A sender waits while this much is unread. */
const WINDOW_BYTES = 256 * 1024;
/** What a frame costs beyond its bytes, so that empty frames fill the window too. */
const FRAME_OVERHEAD_BYTES = 256;

/** The two ends of a new connection. `onClose` is called when either is closed. */
export function connectionPair(onClose: () => void): [Connection, Connection] {
  const connectionOver = (incoming: Pipe, outgoing: Pipe): Connection => ({
    send: (frame) => outgoing.write(frame),
    receive: () => incoming.read(),
    close() {
      outgoing.end();
      incoming.end();
      incoming.discard();
      onClose();
    },
  });
  const [up, down] = [new Pipe(), new Pipe()];
  return [connectionOver(down, up), connectionOver(up, down)];
}

/** One direction of a connection. */
class Pipe {
  private frames: Uint8Array[] = [];
  private unreadBytes = 0;
  private isEnded = false;
  private waiters: (() => void)[] = [];

  async write(frame: Uint8Array): Promise<void> {
    checkBytes(frame, 'send');
    if (frame.length > MAX_FRAME_BYTES) {
      const problem = `A frame holds at most ${MAX_FRAME_BYTES} bytes, not ${frame.length}.`;
      throw new HowdahError('FRAME_TOO_LARGE', problem);
    }
    if (this.isEnded) throw connectionLost();
    // Queued before any wait, so that frames keep the order of the calls.
    this.frames.push(frame);
    this.unreadBytes += frame.length + FRAME_OVERHEAD_BYTES;
    this.wake();
    while (this.unreadBytes >= WINDOW_BYTES) {
      if (this.isEnded) throw connectionLost();
      await this.change();
    }
  }

  async read(): Promise<Uint8Array | undefined> {
    while (this.frames.length === 0 && !this.isEnded) await this.change();
    const frame = this.frames.shift();
    if (frame) this.unreadBytes -= frame.length + FRAME_OVERHEAD_BYTES;
    if (this.unreadBytes < WINDOW_BYTES) this.wake();
    return frame;
  }

  /** Takes no more frames. Those that it holds can still be read. */
  end(): void {
    this.isEnded = true;
    this.wake();
  }

  /** Drops the frames that nobody will read. That makes no room: a waiting sender must fail. */
  discard(): void {
    this.frames = [];
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}

function connectionLost(): HowdahError {
  return new HowdahError('CONNECTION_LOST', 'The connection is closed.');
}
