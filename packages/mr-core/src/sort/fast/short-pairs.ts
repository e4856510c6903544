/*
 * A job that counts emits a short word and a small number, millions of times. This file writes such
 * a pair's entry in one step, where the codecs would take a dozen. Without it, the benchmark's
 * `long-words` takes 15% longer.
 */
import { autoKey, autoValue, ByteWriter } from '@howdah/io';
import { Tag, tryWriteAscii } from '@howdah/io/framework';
import type { PairCodecs } from '../../job/job.js';
import { HEADER_BYTES, MIN_ENTRY_BYTES } from './entry.js';
import type { RecordQueue } from './record-queue.js';

/** Every whole number from 1 up to this takes at most a word, with its tag. */
const SMALL_NUMBERS = 256;
/** The longest key that leaves room for its tag and such a word, in the shortest entry. */
const MAX_KEY_LENGTH = MIN_ENTRY_BYTES - HEADER_BYTES - 5;

/** The bytes of each small number, padded with zeros to a word, and how many are its own. */
const numberWords = new Int32Array(SMALL_NUMBERS);
const numberLengths = new Uint8Array(SMALL_NUMBERS);
for (let number = 1, out = new ByteWriter(); number < SMALL_NUMBERS; number++, out.length = 0) {
  autoValue.write(number, out);
  numberLengths[number] = out.length;
  out.writeInt32(0);
  numberWords[number] = out.view.getInt32(0);
}

/** Whether {@link tryQueueShortPair} writes what these codecs would. */
export function suitsShortPairs({ key, value }: PairCodecs): boolean {
  return key === autoKey && value === autoValue;
}

/** Adds a pair to the queue, if it is a short ASCII string and a small number, and tells whether it did. */
export function tryQueueShortPair(key: unknown, value: unknown, queue: RecordQueue): boolean {
  if (typeof key !== 'string' || key.length > MAX_KEY_LENGTH || typeof value !== 'number')
    return false;
  const number = value & (SMALL_NUMBERS - 1);
  if (number !== value || number === 0) return false;
  const { view } = queue;
  const start = queue.end + HEADER_BYTES;
  if (!tryWriteAscii(key, view, start + 1)) return false;
  view.setUint8(start, Tag.String);
  view.setInt32(start + 1 + key.length, numberWords[number]!);
  queue.addEntry(1 + key.length, numberLengths[number]!, MIN_ENTRY_BYTES);
  return true;
}
