/* Finds a header, and so the separator, by the columns that a job asks for. */
import { HowdahError } from '@howdah/contracts';
import { nameKey, showNames } from './names.js';
import { fits, widthOf, type Sample, type SampleRow, type Samples } from './sample.js';

/** A row of a sample that may be the header. */
export interface Candidate {
  readonly sample: Sample;
  readonly row: SampleRow;
  /** The columns that it does not name. */
  readonly missing: readonly string[];
  /** Whether it may be a title, which can also have the name of a column. */
  readonly isLikeTitle: boolean;
}

/** The first of the rows that name the most of `columns`. */
export function mostLikelyHeader(
  samples: Samples,
  columns: readonly string[],
): Candidate | undefined {
  const wanted = columns.map((name) => ({ name, key: nameKey(name) }));
  const candidates = samples.flatMap((sample) =>
    sample.rows.flatMap((row, i): Candidate[] => {
      // A row of one field is no evidence for another separator than the format's own.
      if (row.error || (row.fields.length === 1 && sample !== samples[0])) return [];
      const names = new Set(row.fields.map(nameKey));
      const missing = wanted.filter(({ key }) => !names.has(key)).map(({ name }) => name);
      const isAboveTable = missing.length === 0 || fits(sample.rows[i + 1] ?? row, row);
      return [{ sample, row, missing, isLikeTitle: widthOf(row.fields) < 2 || !isAboveTable }];
    }),
  );
  return candidates.sort(
    (a, b) =>
      a.missing.length - b.missing.length ||
      Number(a.isLikeTitle) - Number(b.isLikeTitle) ||
      a.row.offset - b.row.offset,
  )[0];
}

/** The error for a header that lacks a column. */
export function missingColumns({ row, missing }: Candidate): HowdahError {
  const names = row.fields.map((name) => name.trim()).filter((name) => name !== '');
  return new HowdahError(
    'BAD_RECORD',
    `It has no column${missing.length > 1 ? 's' : ''} ${showNames(missing)}. ` +
      `Its header seems to be row ${row.number}, which names ${showNames(names)}.`,
  );
}
