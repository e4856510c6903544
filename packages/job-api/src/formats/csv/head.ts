/* The top of a CSV file, which every split reads: how it is written, and where its rows begin. */
import { HowdahError, messageOf, required } from '@howdah/contracts';
import { paddingOf } from './fields.js';
import type { CsvFile } from './file.js';
import { mostLikelyHeader, missingColumns } from './find-header.js';
import type { Dialect } from './rows.js';
import { readSamples, type Sample, type SampleRow, type Samples } from './sample.js';
import { chooseSeparator } from './separator.js';
import { csvSettings } from './settings.js';

/** Enough rows to find the separator, and to get past most titles. */
const SAMPLE_ROWS = 50;
/** How far down a header is looked for, if it is not among those. */
const MAX_TITLE_ROWS = 10_000;

/** What a format expects of its files. */
export interface Layout {
  /** Its own separator, such as the comma of CSV. */
  readonly usualSeparator: string;
  /** Whether the rows have a header above them. */
  readonly hasHeader: boolean;
  /** Names that the header must have, if the job gave any. */
  readonly columns?: readonly string[];
}

/** What was learnt from the first rows of a file. */
export interface Head {
  readonly dialect: Dialect;
  /** The header, or the first record of a file that has none. */
  readonly row: SampleRow;
  /** The rows from which that was decided. */
  readonly samples: Samples;
}

/**
 * Reads the top of a file; `undefined` if it has no rows.
 * @throws `BAD_RECORD` if its separator is in doubt, or its header cannot be found.
 */
export async function readHead(file: CsvFile, layout: Layout): Promise<Head | undefined> {
  const { usualSeparator, hasHeader, columns } = layout;
  const samples = await readSamples(file, usualSeparator, SAMPLE_ROWS);
  const empty = samples.find(({ rows, error }) => rows.length === 0 && !error);
  if (empty?.hasSkipped && hasHeader) {
    const problem = `It has no header below the rows that ${csvSettings.csvSkipRows.keys[0]} leaves out.`;
    throw new HowdahError('BAD_RECORD', `${problem} Skip fewer rows.`);
  }
  if (empty) return undefined;
  refuseZeroBytes(samples[0].rows[0]);
  if (!columns) return firstRowOf(samples, hasHeader);

  const near = mostLikelyHeader(samples, columns);
  if (near?.missing.length === 0) return headAt(near.row, near.sample, samples);
  return searchForHeader(await readSamples(file, usualSeparator, MAX_TITLE_ROWS), columns);
}

/** The error for a header, or another row at the top, that has the problem `cause`. */
export function badTopRow({ number, offset }: SampleRow, cause: unknown): HowdahError {
  const place = `Row ${number}, at offset ${offset}, cannot be used.`;
  return new HowdahError('BAD_RECORD', `${place} ${messageOf(cause)}`, { cause });
}

function firstRowOf(samples: Samples, hasHeader: boolean): Head {
  const sample = samples.length > 1 ? chooseSeparator(samples, hasHeader) : samples[0];
  const [row] = sample.rows;
  if (!row) throw required(sample.error, 'the error of a sample with no rows');
  if (!hasHeader) return { dialect: sample.dialect, row, samples };
  if (row.error) throw badTopRow(row, row.error);
  return headAt(row, sample, samples);
}

function searchForHeader(samples: Samples, columns: readonly string[]): Head {
  const found = mostLikelyHeader(samples, columns);
  if (found?.missing.length === 0) return headAt(found.row, found.sample, samples);
  // The header may be a row that could not be read.
  const [{ rows, error }] = samples;
  const unread = rows.find((row) => row.error && (!found || row.text === ''));
  if (unread) throw badTopRow(unread, unread.error);
  if (found && !samples.every((sample) => sample.error)) throw missingColumns(found);
  throw required(error, 'the error of a sample with no header');
}

function headAt(row: SampleRow, { dialect }: Sample, samples: Samples): Head {
  return { dialect: { ...dialect, padding: paddingOf(row.text, dialect) }, row, samples };
}

function refuseZeroBytes(row: SampleRow | undefined): void {
  if (!row?.text.includes('\0')) return;
  throw badTopRow(
    row,
    'It holds zero bytes. If the file is UTF-16, add --encoding utf-16le; if it is a workbook, export it as CSV.',
  );
}
