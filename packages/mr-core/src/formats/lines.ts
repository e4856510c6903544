import { HowdahError, type Configuration } from '@howdah/contracts';
import {
  compressionOf,
  readLines,
  strictDecoder,
  utf8,
  type LineBatch,
  type StrictDecoder,
} from '@howdah/io';
import { readJobSettings } from '../settings.js';
import type { RecordBatch, SplitInput } from './input-format.js';

/** How the line at `bytes[start..end)` becomes a key or a value. */
export type LineField<T> = (bytes: Uint8Array, start: number, end: number, offset: number) => T;

/** Whether lines can be found from the middle of this file. */
export function canSplitLines(path: string, conf: Configuration): boolean {
  return !isWide(strictDecoder(readJobSettings(conf).encoding)) && !compressionOf(path);
}

/** Turns a line of the job's input, or part of one, into text. */
export function lineDecoder(conf: Configuration): LineField<string> {
  const declared = strictDecoder(readJobSettings(conf).encoding);
  const decoder = isWide(declared) ? strictDecoder('utf-8') : declared;
  return (bytes, start, end) => {
    try {
      return decoder.decode(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
    } catch (cause) {
      throw notText(decoder, cause);
    }
  };
}

/** The lines of a split as records. */
export async function* readLineRecords<K, V>(
  input: SplitInput,
  key: LineField<K>,
  value: LineField<V>,
): AsyncGenerator<RecordBatch<K, V>, void> {
  for await (const { bytes, starts, ends, offsets } of linesOf(input)) {
    yield {
      length: starts.length,
      key: (i) => key(bytes, starts[i]!, ends[i]!, offsets[i]!),
      value: (i) => value(bytes, starts[i]!, ends[i]!, offsets[i]!),
      offset: (i) => offsets[i]!,
      raw: (i) => bytes.subarray(starts[i], ends[i]),
    };
  }
}

function linesOf({ split, conf, bytesFrom, skipped }: SplitInput): AsyncIterable<LineBatch> {
  const { encoding, maxLineBytes } = readJobSettings(conf);
  const decoder = strictDecoder(encoding);
  const stored = bytesFrom(split.offset);
  const plain = compressionOf(split.file.path)?.decompress(stored) ?? stored;
  return readLines(isWide(decoder) ? toUtf8(plain, decoder) : plain, {
    start: split.offset,
    end: canSplitLines(split.file.path, conf) ? split.offset + split.sizeBytes : Infinity,
    maxLength: maxLineBytes,
    onSkip: skipped,
  });
}

/** In UTF-16 a byte 0A may be half of any letter, so it is turned into UTF-8 before it is cut. */
function isWide({ encoding }: StrictDecoder): boolean {
  return encoding.startsWith('utf-16');
}

async function* toUtf8(
  chunks: AsyncIterable<Uint8Array>,
  decoder: StrictDecoder,
): AsyncGenerator<Uint8Array, void> {
  const convert = (chunk?: Uint8Array): Uint8Array => {
    try {
      return utf8(decoder.decode(chunk, { stream: chunk !== undefined }));
    } catch (cause) {
      throw notText(decoder, cause);
    }
  };
  for await (const chunk of chunks) yield convert(chunk);
  yield convert();
}

function notText({ encoding }: StrictDecoder, cause: unknown): HowdahError {
  const remedy = 'Name its encoding with --encoding, such as --encoding windows-1252 or utf-16le.';
  return new HowdahError('BAD_RECORD', `It is not valid ${encoding}. ${remedy}`, { cause });
}
