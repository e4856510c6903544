import { ByteQueue } from '../byte-queue.js';
import { truncated, type Decompressor } from './codec.js';

/** Work on a {@link Source}. It yields decompressed bytes, or `undefined` to wait for more input. */
export type Parsing<Result = void> = Generator<Uint8Array | undefined, Result>;

/** The input of a parser. Each method waits for the bytes that it needs, and throws if none come. */
export class Source {
  /** The input that has arrived and is not yet read. */
  readonly queue = new ByteQueue();
  /** Whether all the input has arrived. */
  hasEnded = false;

  /** Whether there are `count` more bytes. */
  *has(count: number): Parsing<boolean> {
    while (this.queue.length < count && !this.hasEnded) yield;
    return this.queue.length >= count;
  }

  /** The next bytes, without consuming them. */
  *peek(count: number): Parsing<Uint8Array> {
    if (!(yield* this.has(count))) throw truncated();
    return this.queue.peek(count);
  }

  /** The next bytes. */
  *take(count: number): Parsing<Uint8Array> {
    yield* this.peek(count);
    return this.queue.take(count);
  }

  /** At least one byte and at most `count`, without waiting for more. */
  *takeUpTo(count: number): Parsing<Uint8Array> {
    yield* this.peek(1);
    return this.queue.take(Math.min(count, this.queue.length));
  }

  /** Skips bytes without holding them. */
  *skip(count: number): Parsing {
    for (let left = count; left > 0;) left -= (yield* this.takeUpTo(left)).length;
  }
}

/** The unsigned little-endian integer in `bytes`. */
export function littleEndian(bytes: Uint8Array): number {
  return bytes.reduceRight((value, byte) => value * 256 + byte, 0);
}

/** A {@link Decompressor} that runs `parse`, which reads as if it had the whole stream. */
export function parsing(parse: (source: Source) => Parsing): Decompressor {
  const source = new Source();
  const parser = parse(source);
  function* untilItWaits(): Generator<Uint8Array, void> {
    for (let output; (output = parser.next().value);) yield output;
  }
  return {
    push(chunk) {
      source.queue.push(chunk);
      return untilItWaits();
    },
    finish() {
      source.hasEnded = true;
      return untilItWaits();
    },
    close: () => void parser.return(),
  };
}
