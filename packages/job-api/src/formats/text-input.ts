import type { Configuration } from '@howdah/contracts';
import { ByteSlice, utf8, type LineBatch } from '@howdah/io';
import { cloneBytes, findBytes } from '@howdah/io/framework';
import { readFormatSettings } from './settings.js';
import type { RecordBatch } from './input-format.js';
import {
  inUtf8,
  batchDecoder,
  lineDecoder,
  lineOffset,
  openLines,
  readLineRecords,
  type LineField,
} from './lines.js';
import { canSplitText } from './text-file.js';
import { AS_BYTES, refuseRecordDelimiter, textFormat, type TextInput } from './text-format.js';

/**
 * Hadoop's `TextInputFormat`, and the default: each line, keyed by its byte offset.
 *
 * @example
 * ```ts
 * input: textInput.with({ encoding: 'windows-1252' }),
 * ```
 *
 * @see [File formats](manual:formats#input)
 */
export const textInput: TextInput<number, string> = textFormat({
  isSplittable: canSplitText,
  async *read(input) {
    const { batches, encoding } = await openLines(input);
    yield* readLineRecords(batches, lineOffset, batchDecoder(encoding));
  },
});

/**
 * As {@link textInput}, but a line is bytes, which need not be text in any encoding. A file that is
 * known to be in one, by its byte order mark or by the job's setting, gives UTF-8.
 */
export const bytesInput: TextInput<number, Uint8Array> = textFormat(
  {
    isSplittable: canSplitText,
    async *read(input) {
      for await (const lines of inUtf8(await openLines(input, AS_BYTES)))
        yield new WholeLines(lines);
    },
  },
  AS_BYTES,
);

/**
 * Hadoop's `KeyValueTextInputFormat`: each line, cut at its first tab. A line with no tab is a key
 * with an empty value.
 */
export const keyValueTextInput: TextInput<string, string> = textFormat({
  isSplittable: canSplitPairs,
  async *read(input) {
    const { inputSeparator } = readFormatSettings(input.conf);
    const { batches, encoding } = await openLines(input);
    const cut =
      encoding === 'utf-8' ? cutAsBytes(utf8(inputSeparator)) : cutAsText(inputSeparator, encoding);
    yield* readLineRecords(batches, cut.key, cut.value);
  },
});

/** As {@link keyValueTextInput}, but in bytes, as {@link bytesInput} gives them. */
export const keyValueBytesInput: TextInput<Uint8Array, Uint8Array> = textFormat(
  {
    isSplittable: canSplitPairs,
    async *read(input) {
      const separator = utf8(readFormatSettings(input.conf).inputSeparator);
      for await (const lines of inUtf8(await openLines(input, AS_BYTES)))
        yield new CutLines(lines, separator);
    },
  },
  AS_BYTES,
);

/** How a line becomes a key and a value. */
type Cut = Record<'key' | 'value', LineField<string>>;

function cutAsBytes(separator: Uint8Array): Cut {
  const decode = lineDecoder('utf-8');
  return {
    key: (bytes, start, end, offset) =>
      decode(bytes, start, findBytes(separator, bytes, start, end), offset),
    value(bytes, start, end, offset) {
      const valueStart = findBytes(separator, bytes, start, end) + separator.length;
      return decode(bytes, Math.min(valueStart, end), end, offset);
    },
  };
}

/** In another encoding the separator has other bytes, and those may also be half of a letter. */
function cutAsText(separator: string, encoding: string): Cut {
  const decode = lineDecoder(encoding);
  return {
    key: (...line) => decode(...line).split(separator, 1)[0] ?? '',
    value(...line) {
      const text = decode(...line);
      const at = text.indexOf(separator);
      return at < 0 ? '' : text.slice(at + separator.length);
    },
  };
}

/**
 * Lines of bytes. The required members are own properties, but `keySlice` and `valueSlice` are methods.
 * So `{ ...batch, value }` in a job's own format does not keep slices of the old values.
 */
abstract class ByteLines<K> implements RecordBatch<K, Uint8Array> {
  readonly length: number;
  abstract readonly key: (index: number) => K;
  readonly value = (index: number): Uint8Array => copyOf(this.valueSlice(index));
  readonly offset = (index: number): number => this.lines.offsets[index]!;
  readonly raw = (index: number): Uint8Array =>
    this.lines.bytes.subarray(this.lines.starts[index], this.lines.ends[index]);
  private readonly lastValue: ByteSlice;

  constructor(protected readonly lines: LineBatch) {
    this.length = lines.starts.length;
    this.lastValue = new ByteSlice(lines.bytes);
  }

  valueSlice(index: number): ByteSlice {
    this.lastValue.start = this.valueStart(index);
    this.lastValue.end = this.lines.ends[index]!;
    return this.lastValue;
  }

  protected abstract valueStart(index: number): number;
}

class WholeLines extends ByteLines<number> {
  readonly key = this.offset;

  protected valueStart(index: number): number {
    return this.lines.starts[index]!;
  }
}

class CutLines extends ByteLines<Uint8Array> {
  readonly key = (index: number): Uint8Array => copyOf(this.keySlice(index));
  private readonly lastKey = new ByteSlice(this.lines.bytes);
  private lastKeyIndex = -1;

  constructor(
    lines: LineBatch,
    private readonly separator: Uint8Array,
  ) {
    super(lines);
  }

  keySlice(index: number): ByteSlice {
    const { lastKey, lines } = this;
    if (index === this.lastKeyIndex) return lastKey;
    this.lastKeyIndex = index;
    lastKey.start = lines.starts[index]!;
    lastKey.end = findBytes(this.separator, lines.bytes, lastKey.start, lines.ends[index]!);
    return lastKey;
  }

  protected valueStart(index: number): number {
    return Math.min(this.keySlice(index).end + this.separator.length, this.lines.ends[index]!);
  }
}

function copyOf({ bytes, start, end }: ByteSlice): Uint8Array {
  return cloneBytes(bytes, start, end);
}

function canSplitPairs(path: string, conf: Configuration): boolean {
  refuseRecordDelimiter(conf, 'key-value');
  return canSplitText(path, conf);
}
