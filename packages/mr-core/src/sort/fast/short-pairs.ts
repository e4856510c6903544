/*
 * A job that counts emits a short word and a small number, millions of times. Such a pair is packed into
 * three words, which the kernel counts in a table of their own, and serialises only once:
 *
 *   | number (1 byte) | key (11 bytes, with zeros before it) |
 */
import { autoKey, autoValue, ByteWriter } from '@howdah/io';
import type { PairCodecs } from '../../job/job.js';

const MAX_KEY_LENGTH = 11;
const MAX_NUMBER = 255;
const MAX_PAIRS = 256;
/** A batch stays small compared with its sort buffer, so that it hardly delays a spill. */
const MIN_BUFFER_BYTES = 512 * 1024;

/** The words of a pair, as in a slot of `kernel/short-pairs.ts`. The fourth is not used here. */
const LOW = 0;
const MIDDLE = 1;
const HIGH = 2;
const PAIR_WORDS = 4;

/** A batch of short pairs on their way to a kernel. */
export class ShortPairs {
  /** How many pairs wait. */
  length = 0;

  private readonly words = new Int32Array(MAX_PAIRS * PAIR_WORDS);
  /** For each number, the serialised size of a pair whose key is empty. */
  private readonly emptyPairBytes = Uint8Array.from({ length: MAX_NUMBER + 1 }, (_, number) => {
    const out = new ByteWriter(16);
    autoKey.write('', out);
    autoValue.write(number, out);
    return out.length;
  });
  private byteCount = 0;

  /** A batch, unless the job has declared its codecs, or has too small a buffer for one. */
  static for({ key, value }: PairCodecs, bufferBytes: number): ShortPairs | undefined {
    const suits = key === autoKey && value === autoValue && bufferBytes >= MIN_BUFFER_BYTES;
    return suits ? new ShortPairs() : undefined;
  }

  /** Whether it must be emptied before the next pair. */
  get isFull(): boolean {
    return this.length === MAX_PAIRS;
  }

  /** Takes a pair, if it is a short ASCII string and a small number, and tells whether it did. */
  tryAdd(key: unknown, value: unknown): boolean {
    if (typeof key !== 'string' || key.length > MAX_KEY_LENGTH || typeof value !== 'number')
      return false;
    const number = value & MAX_NUMBER;
    if (number !== value || number === 0) return false;
    let high = 0;
    let middle = 0;
    let low = 0;
    let allBits = 0;
    for (let i = 0; i < key.length; i++) {
      const unit = key.charCodeAt(i);
      high = (high << 8) | (middle >>> 24);
      middle = (middle << 8) | (low >>> 24);
      low = (low << 8) | unit;
      allBits |= unit | (unit - 1);
    }
    // A zero would be taken for those before the key.
    if (allBits >>> 7 !== 0) return false;
    const { words } = this;
    const at = PAIR_WORDS * this.length++;
    words[at + LOW] = low;
    words[at + MIDDLE] = middle;
    words[at + HIGH] = high | (number << 24);
    this.byteCount += key.length + this.emptyPairBytes[number]!;
    return true;
  }

  /** Empties the batch, and returns its words, which are valid until the next pair. */
  take(): Int32Array {
    const words = this.words.subarray(0, PAIR_WORDS * this.length);
    this.length = 0;
    return words;
  }

  /** The serialised size of all the pairs that were added since the last call. */
  takeByteCount(): number {
    const { byteCount } = this;
    this.byteCount = 0;
    return byteCount;
  }
}
