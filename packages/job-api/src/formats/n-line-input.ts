import { readLines, type LineBatch } from '@howdah/io';
import { cloneBytes } from '@howdah/io/framework';
import type { InputFile, InputFormat, RecordBatch, SplitInput } from './input-format.js';
import { lineDecoder, fileOf, inUtf8, lineOffset, readLineRecords, type Lines } from './lines.js';
import { readFormatSettings } from './settings.js';
import { TextFile, type ReadMode, type TextSource } from './text-file.js';
import { AS_BYTES, refuseRecordDelimiter, textFormat, type TextInput } from './text-format.js';

/**
 * Hadoop's `NLineInputFormat`: as `textInput`, but each map gets a fixed number of lines, one unless
 * `mapred.line.input.format.linespermap` says otherwise. It suits lines that each describe a long
 * piece of work.
 */
export const nLineInput: TextInput<number, string> = linesByCount({}, ({ batches, encoding }) =>
  readLineRecords(batches, lineOffset, lineDecoder(encoding)),
);

/** As {@link nLineInput}, but a line is bytes, which need not be text in any encoding. */
export const nLineBytesInput: TextInput<number, Uint8Array> = linesByCount(AS_BYTES, (lines) =>
  readLineRecords(inUtf8(lines), lineOffset, cloneBytes),
);

function linesByCount<T>(
  mode: ReadMode,
  recordsOf: (lines: Lines) => AsyncIterable<RecordBatch<number, T>>,
): TextInput<number, T> {
  const format: InputFormat<number, T> = {
    isSplittable: () => false,
    splitOffsets: (file) => splitOffsets({ ...file, ...mode }),
    async *read(input) {
      const text = await TextFile.inspect({ ...fileOf(input), ...mode });
      yield* recordsOf({ batches: linesOf(text, input), encoding: text.encoding });
    },
  };
  return textFormat(format, mode);
}

/**
 * A compressed or UTF-16 file cannot be read from a line's offset. So its splits get numbers in place
 * of offsets, and each map finds its own lines from the top.
 */
async function* splitOffsets(file: TextSource): AsyncGenerator<number, void> {
  refuseRecordDelimiter(file.conf, 'N-line');
  const text = await TextFile.inspect(file);
  let number = 0;
  for await (const offset of everyNthLine(text, file)) yield text.isSplittable ? offset : ++number;
}

async function* everyNthLine(
  text: TextFile,
  { conf }: Pick<InputFile, 'conf'>,
): AsyncGenerator<number, void> {
  const { linesPerMap } = readFormatSettings(conf);
  const range = { start: 0, end: Infinity, maxLength: readFormatSettings(conf).maxLineBytes };
  let count = 0;
  for await (const { offsets } of readLines(text.contentFrom(0), range)) {
    for (const offset of offsets) {
      if (count > 0 && count % linesPerMap === 0) yield offset;
      count++;
    }
  }
}

async function* linesOf(text: TextFile, input: SplitInput): AsyncGenerator<LineBatch, void> {
  const { split, conf, skipped } = input;
  const [start, end] = text.isSplittable
    ? [split.offset, split.offset + split.sizeBytes]
    : await findNumberedSplit(text, input);
  const { maxLineBytes: maxLength } = readFormatSettings(conf);
  yield* readLines(text.contentFrom(start), {
    start,
    end,
    isAligned: true,
    maxLength,
    onSkip: skipped,
  });
}

/** Where a numbered split starts and ends in the content. Each but the last has a size of 1. */
async function findNumberedSplit(text: TextFile, input: SplitInput): Promise<[number, number]> {
  const { offset: number, sizeBytes } = input.split;
  if (number === 0 && sizeBytes > 1) return [0, Infinity];
  const starts = [0];
  for await (const offset of everyNthLine(text, input)) {
    if (starts.push(offset) > number + 1) break;
  }
  return [starts[number] ?? Infinity, starts[number + 1] ?? Infinity];
}
