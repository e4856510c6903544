import { TextDecoder } from '@exodus/bytes/encoding.js';
import { utf8toString } from '@exodus/bytes/utf8.js';
import { HowdahError } from '@howdah/contracts';
import { tryReadShort } from './fast/short-text.js';
import { makeRoomFor } from './large-buffers.js';

/** Turns bytes into text, or throws. It never yields a replacement character. */
export interface StrictDecoder {
  /** The standard name of its encoding, such as `utf-8`. */
  readonly encoding: string;
  /** The text of `bytes`. With `stream`, a character may be cut between this call and the next. */
  decode(bytes?: Uint8Array, options?: { stream?: boolean }): string;
}

/**
 * A decoder for one of the WHATWG encodings. Node 20's own gets windows-1252 wrong.
 * @throws `INVALID_ARGUMENT` for an unknown label.
 */
export function strictDecoder(label: string, { keepsMark = true } = {}): StrictDecoder {
  try {
    // Only the start of a file may drop a byte order mark, and in a job the line reader does that.
    return new TextDecoder(label, { fatal: true, ignoreBOM: keepsMark });
  } catch (cause) {
    const known = 'utf-8, windows-1252, iso-8859-2, shift_jis, gbk or utf-16le';
    const problem = `"${label}" is not an encoding. Use a label such as ${known}.`;
    throw new HowdahError('INVALID_ARGUMENT', problem, { cause });
  }
}

/** The text of a range of UTF-8. Throws if it is not UTF-8. */
export function readUtf8(bytes: Uint8Array, start = 0, end: number = bytes.length): string {
  const short = tryReadShort(bytes, start, end);
  if (short !== undefined) return short;
  makeRoomFor(end - start);
  return utf8toString(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
}

/** Encodes `text` as UTF-8, in a new array. */
export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}
