/* The encoding of a whole file. */
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { HowdahError } from '@howdah/contracts';
import { strictDecoder, utf8 } from './text.js';

const LF = 0x0a;

/** The encoding that a byte order mark at the start of `head` stands for, if there is one. */
export function markedEncoding(head: Uint8Array): string | undefined {
  return getBOMEncoding(head) ?? undefined;
}

/**
 * As {@link markedEncoding}, for a file that need not be text. Any bytes may start with FF FE, so that
 * is not a mark if the line feeds that follow are single bytes.
 */
export function markedEncodingOfBytes(head: Uint8Array): string | undefined {
  const encoding = markedEncoding(head);
  if (!encoding || encoding === 'utf-8' || !head.includes(LF) || wideEncodingByZeros(head))
    return encoding;
  const low = encoding === 'utf-16le' ? 0 : 1;
  return head.some((byte, i) => byte === LF && i % 2 === low && head[i ^ 1] === 0)
    ? encoding
    : undefined;
}

/**
 * Which wide encoding the zero bytes in `head` point to, if any. Read as UTF-8, such a file would
 * give no error, but a zero beside each letter.
 */
export function wideEncodingByZeros(
  head: Uint8Array,
): 'utf-16le' | 'utf-16be' | 'utf-32' | undefined {
  /** Whether the byte at `place` passes `test` in most units of `width` bytes. */
  function mostly(width: number, place: number, test: (byte: number) => boolean): boolean {
    const bytes = head.filter((_, i) => i % width === place);
    return bytes.length > 1 && bytes.filter(test).length >= 0.7 * bytes.length;
  }
  if (!head.includes(0)) return undefined;
  const isZero = (byte: number): boolean => byte === 0;
  // The high byte of a Latin, Greek, Cyrillic, Hebrew or Arabic letter.
  const isHigh = (byte: number): boolean => byte <= 6;
  const isLow = (byte: number): boolean => byte > 6;
  const isUtf32 = (low: number, high: number): boolean =>
    mostly(4, low, isLow) && mostly(4, high, isZero) && mostly(4, 3 - low, isZero);
  if (isUtf32(0, 2) || isUtf32(3, 1)) return 'utf-32';
  if (mostly(2, 0, isLow) && mostly(2, 1, isHigh)) return 'utf-16le';
  return mostly(2, 1, isLow) && mostly(2, 0, isHigh) ? 'utf-16be' : undefined;
}

/**
 * A stream in `encoding`, as UTF-8.
 * @throws `BAD_RECORD` if it is not in that encoding.
 */
export async function* toUtf8(
  chunks: AsyncIterable<Uint8Array>,
  encoding: string,
  { keepsMark = true } = {},
): AsyncGenerator<Uint8Array, void> {
  const decoder = strictDecoder(encoding, { keepsMark });
  const convert = (chunk?: Uint8Array): Uint8Array => {
    try {
      return utf8(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch (cause) {
      throw notText(encoding, cause);
    }
  };
  for await (const chunk of chunks) yield convert(chunk);
  yield convert();
}

/** The error for bytes that are not text in `encoding`. */
export function notText(encoding: string, cause: unknown): HowdahError {
  const remedy = 'Name its encoding with --encoding, such as --encoding windows-1252 or utf-16le.';
  return new HowdahError('BAD_RECORD', `It is not valid ${encoding}. ${remedy}`, { cause });
}
