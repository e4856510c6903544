/* The first rows of a file, cut at each separator that it may have. */
import { isHowdahError, type HowdahError } from '@howdah/contracts';
import { parseFields, paddingOf } from './fields.js';
import type { CsvFile } from './file.js';
import type { Dialect, RowBatch } from './rows.js';
import { readCsvSettings } from './settings.js';

/** The separators that are found without being named. */
export const SEPARATORS: Readonly<Record<string, string>> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'vertical bars',
};

/** Excel can name the separator on a line of its own, which it neither shows nor counts. */
const DECLARATION = /^"?sep=([^"\P{ASCII}])"?$/iu;

/** A sample has no row that starts further than this from its first. */
const MAX_SAMPLE_BYTES = 1024 * 1024;

/** One row of a batch. */
interface Row {
  readonly batch: RowBatch;
  readonly index: number;
  readonly offset: number;
  readonly number: number;
}

/** One row of a {@link Sample}. */
export interface SampleRow {
  /** Where it starts in its file. */
  readonly offset: number;
  /** The number that a spreadsheet shows beside it. */
  readonly number: number;
  /** The row, or nothing if it cannot be decoded. */
  readonly text: string;
  /** Its fields, or none if it has an `error`. */
  readonly fields: readonly string[];
  /** Why it cannot be read with this separator. */
  readonly error?: HowdahError;
}

/** The first rows below those to be skipped, without the empty ones. */
export interface Sample {
  readonly dialect: Dialect;
  readonly rows: readonly SampleRow[];
  /** The separator that the file names in its first line, if it does. */
  readonly declared?: string;
  /** Whether any row was skipped that is not empty. */
  readonly hasSkipped: boolean;
  /** What stopped the reading early, such as a quote that is never closed. */
  readonly error?: HowdahError;
}

/** A sample for each separator that a file may have. That of the format's own comes first. */
export type Samples = readonly [Sample, ...Sample[]];

/** Reads up to `maxRows` rows. There is one sample if the job or the file names its separator. */
export async function readSamples(file: CsvFile, usual: string, maxRows: number): Promise<Samples> {
  const read = (separator: string): Promise<Sample> => readSample(file, separator, maxRows);
  const named = readCsvSettings(file.conf).csvSeparator;
  const first = await read(named ?? usual);
  if (named) return [first];
  if (first.declared) return [await read(first.declared)];
  const isPossible = (mark: string): boolean =>
    first.error !== undefined || first.rows.some(({ text }) => text.includes(mark));
  const others = Object.keys(SEPARATORS).filter((mark) => mark !== usual && isPossible(mark));
  return [first, ...(await Promise.all(others.map(read)))];
}

/** Whether `row` has a field for each name in `header`, and nothing under no name at its end. */
export function fits(row: SampleRow, header: SampleRow): boolean {
  const { length } = row.fields;
  if (length === header.fields.length) return true;
  return length >= widthOf(header.fields) && widthOf(row.fields) <= widthOf(header.fields);
}

/** How many fields there are without the empty ones at the end, with which a spreadsheet pads. */
export function widthOf(fields: readonly string[]): number {
  return fields.findLastIndex((field) => field.trim() !== '') + 1;
}

async function readSample(file: CsvFile, separator: string, maxRows: number): Promise<Sample> {
  const { csvQuoting, csvEscapeFormulas, csvSkipRows } = readCsvSettings(file.conf);
  const dialect = { separator, quoting: csvQuoting, escapesFormulas: csvEscapeFormulas };
  const rows: SampleRow[] = [];
  let declared: string | undefined;
  let hasSkipped = false;
  let error: HowdahError | undefined;
  try {
    for await (const row of oneByOne(file.rowsFrom(0, dialect))) {
      const isFirst = rows.length === 0 && !hasSkipped && !declared;
      if (isFirst && (declared = declaredIn(row))) continue;
      const number = row.number - (declared ? 1 : 0);
      if (number <= csvSkipRows) hasSkipped = true;
      else if (row.offset - (rows[0] ?? row).offset > MAX_SAMPLE_BYTES) break;
      else if (
        rows.push({ ...parseRow(file, row, dialect), offset: row.offset, number }) === maxRows
      )
        break;
    }
  } catch (cause) {
    error = asBadRecord(cause);
  }
  return { dialect, rows, declared, hasSkipped, error };
}

async function* oneByOne(batches: AsyncIterable<RowBatch>): AsyncGenerator<Row, void> {
  for await (const batch of batches) {
    for (const [index, offset] of batch.offsets.entries())
      yield { batch, index, offset, number: batch.numbers[index]! };
  }
}

function declaredIn({ batch, index }: Row): string | undefined {
  const bytes = batch.bytes.subarray(batch.starts[index], batch.ends[index]);
  return DECLARATION.exec(String.fromCharCode(...bytes.subarray(0, 8)))?.[1];
}

function parseRow(
  file: CsvFile,
  row: Row,
  dialect: Dialect,
): Pick<SampleRow, 'text' | 'fields' | 'error'> {
  let text = '';
  try {
    text = file.textOf(row.batch, row.index);
    return { text, fields: parseFields(text, { ...dialect, padding: paddingOf(text, dialect) }) };
  } catch (error) {
    return { text, fields: [], error: asBadRecord(error) };
  }
}

/** Bad input may only mean that the separator is the wrong one. Any other error is passed on. */
function asBadRecord(error: unknown): HowdahError {
  if (isHowdahError(error) && error.code === 'BAD_RECORD') return error;
  throw error;
}
