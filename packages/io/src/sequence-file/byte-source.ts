import { HowdahError } from '@howdah/contracts';
import { ByteQueue } from '../byte-queue.js';
import { readInt32 } from '../bytes.js';
import { readVLong, vintSize } from '../vint.js';

/** A file's bytes from `offset` on. */
export type BytesFrom = (offset: number) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A larger length in a file counts as damage: 128 MiB. */
export const MAX_PIECE_BYTES = 128 * 1024 * 1024;

/** The error for a SequenceFile that is damaged from `offset` on. */
export function damagedAt(offset: number, reason: string): HowdahError {
  const problem = `The SequenceFile is damaged at offset ${offset}: ${reason}.`;
  return new HowdahError('CORRUPT_DATA', `${problem} Fetch it again, or write it again.`);
}

/** Reads a file forwards. It holds only bytes that exist, whatever a length in the file claims. */
export class ByteSource {
  private readonly queue = new ByteQueue();
  private readonly chunks: AsyncGenerator<Uint8Array, void>;

  constructor(
    bytesFrom: BytesFrom,
    /** The offset of the next byte. */
    public position: number,
  ) {
    this.chunks = (async function* () {
      yield* bytesFrom(position);
    })();
  }

  /** How many bytes can be read without waiting. */
  get available(): number {
    return this.queue.length;
  }

  /** Waits until `count` bytes are available, and tells whether the file has that many. */
  async fill(count: number): Promise<boolean> {
    while (this.queue.length < count) {
      const next = await this.chunks.next();
      if (next.done) return false;
      this.queue.push(next.value);
    }
    return true;
  }

  /** As {@link fill}, but the end of the file is an error. */
  async require(count: number): Promise<void> {
    if (!(await this.fill(count))) throw damagedAt(this.position, 'it ends too soon');
  }

  /** The next `count` of the available bytes. */
  peek(count: number): Uint8Array {
    return this.queue.peek(count);
  }

  /** As {@link peek}, and moves past them. */
  take(count: number): Uint8Array {
    this.position += count;
    return this.queue.take(count);
  }

  /** Waits for the next `count` bytes, and moves past them. */
  async read(count: number): Promise<Uint8Array> {
    await this.require(count);
    return this.take(count);
  }

  /** Reads a big-endian 32-bit integer. */
  async readInt32(): Promise<number> {
    return readInt32(await this.read(4), 0);
  }

  /** Reads a VInt from 0 to `max`. */
  async readCount(max: number): Promise<number> {
    const { position } = this;
    await this.require(1);
    const count = Number(readVLong(await this.read(vintSize(this.peek(1), 0)), 0));
    if (count < 0 || count > max) throw damagedAt(position, `a length of ${count} is out of range`);
    return count;
  }

  /** Stops reading the file. */
  async close(): Promise<void> {
    await this.chunks.return();
  }
}
