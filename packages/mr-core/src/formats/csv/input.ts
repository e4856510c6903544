import { HowdahError, type Configuration } from '@howdah/contracts';
import type { FileToSplit, InputFormat, RecordBatch, SplitInput } from '../input-format.js';
import { canSplitLines, endOf, lineDecoder, plainBytes } from '../lines.js';
import { formatSettings, readFormatSettings } from '../settings.js';
import { namedBy } from './columns.js';
import { parseFields } from './fields.js';
import { inFirstRow, readHead, type Head } from './head.js';
import { readRows } from './rows.js';

/** What {@link CsvInput.with} takes. Each overrides a `howdah.csv.input` key. */
export interface CsvOptions {
  /** What parts the fields: one ASCII character. */
  readonly separator?: string;
  /** With `false`, a quote is plain text. */
  readonly quoting?: boolean;
  /** How many rows to leave out at the top of each file, blank ones aside. */
  readonly skipRows?: number;
}

/** A format of rows and fields. Each row is keyed by its byte offset, and every field is a string. */
export interface CsvInput<Value> extends InputFormat<number, Value> {
  /** The same format, for files that are written another way. */
  with(options: CsvOptions): CsvInput<Value>;
}

/** What a file's rows become. */
interface Shape<Value> {
  /** Whether the first row is a header, and so no record. */
  readonly hasHeader: boolean;
  /** Makes the function that turns a row's fields into its value. */
  valuesOf(head: Head): (fields: string[]) => Value;
}

const objects: Shape<Record<string, string>> = {
  hasHeader: true,
  valuesOf: ({ offset, text, dialect }) =>
    inFirstRow(offset, () => namedBy(parseFields(text, dialect))),
};

const arrays: Shape<string[]> = { hasHeader: false, valuesOf: () => (fields) => fields };

const optionSettings = {
  separator: formatSettings.csvSeparator,
  quoting: formatSettings.csvQuoting,
  skipRows: formatSettings.csvSkipRows,
};

/** CSV with a header: each row is an object, with a property for each column. */
export const csvInput: CsvInput<Record<string, string>> = delimited(',', objects);

/** As {@link csvInput}, with tabs between the fields. */
export const tsvInput: CsvInput<Record<string, string>> = delimited('\t', objects);

/** CSV with no header: each row, the first included, is an array of any length. */
export const csvRowsInput: CsvInput<string[]> = delimited(',', arrays);

/** As {@link csvRowsInput}, with tabs between the fields. */
export const tsvRowsInput: CsvInput<string[]> = delimited('\t', arrays);

function delimited<Value>(
  usual: string,
  shape: Shape<Value>,
  own: Configuration = {},
): CsvInput<Value> {
  return {
    // Nothing in the middle of a file tells whether a line end there is inside quotes.
    isSplittable: () => false,
    splitOffsets: (file) =>
      rowBoundaries({ ...file, conf: { ...file.conf, ...own } }, usual, shape.hasHeader),
    read: (input) => readRecords({ ...input, conf: { ...input.conf, ...own } }, usual, shape),
    with: (options) => delimited(usual, shape, { ...own, ...asConfiguration(options) }),
  };
}

function asConfiguration(options: CsvOptions): Configuration {
  const conf: Record<string, string> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(optionSettings, name)) {
      const known = `The choices are: ${Object.keys(optionSettings).join(', ')}.`;
      throw new HowdahError('INVALID_ARGUMENT', `CSV input has no option "${name}". ${known}`);
    }
    if (value !== undefined) conf[optionSettings[name as keyof CsvOptions].keys[0]] = String(value);
  }
  return conf;
}

async function* rowBoundaries(
  file: FileToSplit,
  usual: string,
  hasHeader: boolean,
): AsyncGenerator<number, void> {
  const { path, conf, sizeBytes, splitBytes } = file;
  readFormatSettings(conf);
  if (!canSplitLines(path, conf) || sizeBytes <= splitBytes) return;
  const head = await readHead(file, usual, hasHeader);
  if (!head) return;
  let next = splitBytes;
  for await (const rows of readRows(file.bytesFrom(0), head.dialect, 0)) {
    for (const { offset } of rows) {
      if (offset < next) continue;
      yield offset;
      // Each cut stays just past a multiple of the size, and so at the start of a block.
      next = (Math.floor(offset / splitBytes) + 1) * splitBytes;
      if (next >= sizeBytes) return;
    }
  }
}

async function* readRecords<Value>(
  input: SplitInput,
  usual: string,
  shape: Shape<Value>,
): AsyncGenerator<RecordBatch<number, Value>, void> {
  const { split, conf, bytesFrom } = input;
  const { path } = split.file;
  const head = await readHead({ path, conf, bytesFrom }, usual, shape.hasHeader);
  if (!head) return;
  const valueOf = shape.valuesOf(head);
  const decode = lineDecoder(conf);
  const first = head.offset + (shape.hasHeader ? 1 : 0);
  const end = endOf(input);
  const chunks = plainBytes(path, conf, bytesFrom(split.offset));
  for await (const all of readRows(chunks, head.dialect, split.offset)) {
    const rows = all.filter(({ offset }) => offset >= first && offset < end);
    yield {
      length: rows.length,
      key: (i) => rows[i]!.offset,
      value(i) {
        const { bytes, offset } = rows[i]!;
        return valueOf(parseFields(decode(bytes, 0, bytes.length, offset), head.dialect));
      },
      offset: (i) => rows[i]!.offset,
      raw: (i) => rows[i]!.bytes,
    };
    if ((all.at(-1)?.offset ?? 0) >= end) return;
  }
}
