import { HowdahError } from '@howdah/contracts';
import type { ByteWriter } from '../byte-writer.js';
import type { RawComparator } from './raw-comparator.js';

/**
 * How one type of key or value is stored, hashed, ordered and printed: Hadoop's `Writable`.
 *
 * ```text
 * value --write--> bytes --read--> value --print--> text
 *                    |--hash---> which reducer
 *                    |--order--> where in the sort
 * ```
 *
 * @example
 * ```ts
 * const dates: Codec<Date> = {
 *   ...writables.long,
 *   write: (date, out) => writables.long.write(BigInt(date.getTime()), out),
 *   read: (bytes, start, end) => new Date(Number(writables.long.read(bytes, start, end))),
 *   print: (date, out) => out.writeUtf8(date.toISOString()),
 * };
 * ```
 *
 * @see [Formats and codecs](manual:formats)
 */
export interface Codec<T> {
  /** The name of the Java class that has the same bytes. */
  readonly className: string;
  /**
   * Adds the bytes of `value`.
   * @throws `BAD_RECORD` if they would not read back as the same value.
   */
  write(value: T, out: ByteWriter): void;
  /** The value that fills a range. It shares no memory with `bytes`. */
  read(bytes: Uint8Array, start: number, end: number): T;
  /** Java's `hashCode()` of the value that fills a range. It picks a key's reducer. */
  hash(bytes: Uint8Array, start: number, end: number): number;
  /** Compares two serialised values, when they are sorted. */
  readonly order: RawComparator;
  /** Adds `value` as it appears in a text file: Java's `toString()`. */
  print(value: T, out: ByteWriter): void;
}

/** The error for a value that a codec cannot hold. */
export function cannotStore(value: unknown, remedy: string): HowdahError {
  return new HowdahError('BAD_RECORD', `${kindOf(value)} cannot be stored: ${remedy}.`);
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value === 'number' || typeof value === 'bigint') return `the ${typeof value} ${value}`;
  if (typeof value !== 'object') return `a ${typeof value}`;
  return `an object of class ${value.constructor?.name ?? 'Object'}`;
}
