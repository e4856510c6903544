import type { FileToSplit, InputFormat, RecordBatch, SplitInput } from '../input-format.js';
import { fileOf } from '../lines.js';
import { inspectOnlyForOwnRead } from '../inspect-for-own-read.js';
import { TextFile } from '../text-file.js';
import { refuseRecordDelimiter } from '../text-format.js';
import { withSettings } from '../with-settings.js';
import { Header } from './columns.js';
import { parseFields } from './fields.js';
import { CsvFile } from './file.js';
import { readHead, type Layout } from './head.js';
import { checkColumns, applyOptions, type CsvOptions } from './options.js';
import { readCsvSettings } from './settings.js';

/** A format of rows and fields. Each row is keyed by its byte offset, and every field is a string. */
export interface CsvInput<Value> extends InputFormat<number, Value> {
  /** The same format, for files that are written another way. */
  with(options: CsvOptions): CsvInput<Value>;
}

/** A {@link CsvInput} whose files have a header. */
export interface CsvHeaderInput<Row> extends CsvInput<Row> {
  /**
   * The same format, with rows that hold just `columns`. Their case need not be the header's, and the
   * header may be below a title. A file that lacks one is refused when the job is submitted.
   */
  with<const Name extends string>(
    options: CsvOptions & { readonly columns: readonly Name[] },
  ): CsvHeaderInput<Record<Name, string>>;
  /** The same format, for files that are written another way. */
  with(options: CsvOptions): CsvHeaderInput<Row>;
}

/**
 * CSV with a header: each row is an object, with a property for each column.
 *
 * @example
 * ```ts
 * input: csvInput.with({ columns: ['city', 'amount'] }),
 * map: (_offset, { city, amount }) => [[city, Number(amount)]],
 * ```
 *
 * @see [CSV and TSV](manual:csv)
 */
export const csvInput: CsvHeaderInput<Record<string, string>> = delimited({
  usualSeparator: ',',
  hasHeader: true,
});

/** As {@link csvInput}, but a tab in the header is the separator, whatever else is there. */
export const tsvInput: CsvHeaderInput<Record<string, string>> = delimited({
  usualSeparator: '\t',
  hasHeader: true,
});

/** CSV with no header: each row, the first included, is an array of any length. */
export const csvRowsInput: CsvInput<string[]> = delimited({
  usualSeparator: ',',
  hasHeader: false,
});

/** As {@link csvRowsInput}, but a tab in the first row is the separator, whatever else is there. */
export const tsvRowsInput: CsvInput<string[]> = delimited({
  usualSeparator: '\t',
  hasHeader: false,
});

function delimited<Value>(layout: Layout, own: CsvOptions = {}): CsvHeaderInput<Value> {
  const format = withSettings<number, Value>(
    {
      // Nothing in the middle of a file tells whether a line end there is inside quotes.
      isSplittable: () => false,
      inspect: TextFile.inspect,
      splitOffsets: (file) => rowBoundaries(file, layout),
      read: (input) => readRecords(input, layout),
    },
    applyOptions(own),
  );
  return {
    ...inspectOnlyForOwnRead(format),
    with<Row>({ columns = layout.columns, ...options }: CsvOptions & Pick<Layout, 'columns'>) {
      if (columns !== undefined) checkColumns(columns, layout.hasHeader);
      const given = Object.entries(options).filter(([, value]) => value !== undefined);
      return delimited<Row>({ ...layout, columns }, { ...own, ...Object.fromEntries(given) });
    },
  };
}

async function* rowBoundaries(whole: FileToSplit, layout: Layout): AsyncGenerator<number, void> {
  const { conf, sizeBytes, splitBytes } = whole;
  readCsvSettings(conf);
  refuseRecordDelimiter(conf, 'CSV');
  if (sizeBytes <= splitBytes && !layout.columns) return;
  const file = await CsvFile.open(whole);
  const isCut = file.isSplittable && sizeBytes > splitBytes;
  if (!isCut && !layout.columns) return;
  const head = await readHead(file, layout);
  if (!head) return;
  // A header that cannot be used is refused here, before any task starts.
  if (layout.hasHeader) new Header(head, layout.columns);
  if (!isCut) return;
  let next = splitBytes;
  for await (const { offsets } of file.rowsFrom(head.row.offset, head.dialect, () => next)) {
    for (const offset of offsets) {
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
  layout: Layout,
): AsyncGenerator<RecordBatch<number, Value>, void> {
  const { split } = input;
  const file = await CsvFile.open(fileOf(input));
  const head = await readHead(file, layout);
  if (!head) return;
  const header = layout.hasHeader ? new Header(head, layout.columns) : undefined;
  const fieldsOf = (text: string): string[] => parseFields(text, head.dialect);
  const valueOf = header
    ? (text: string) => header.usualRow?.(text) ?? header.rowOf(fieldsOf(text))
    : fieldsOf;
  const first = head.row.offset + (header ? 1 : 0);
  const end = file.isSplittable ? split.offset + split.sizeBytes : Infinity;
  for await (const rows of file.rowsFrom(Math.max(split.offset, head.row.offset), head.dialect)) {
    const { bytes, starts, ends, offsets } = rows;
    const from = countBelow(offsets, first);
    const to = countBelow(offsets, end);
    const offset = (i: number): number => offsets[from + i]!;
    if (from < to) {
      yield {
        length: to - from,
        key: offset,
        value: (i) => valueOf(file.textOf(rows, from + i)) as Value,
        offset,
        raw: (i) => bytes.subarray(starts[from + i], ends[from + i]),
        columns: header?.shownColumns,
      };
    }
    if (to < offsets.length) return;
  }
}

/** How many of some rising offsets are below `limit`. */
function countBelow(offsets: readonly number[], limit: number): number {
  if ((offsets.at(-1) ?? -1) < limit) return offsets.length;
  return offsets.findIndex((offset) => offset >= limit);
}
