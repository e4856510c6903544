/* Which separator a file has, when its first row is the header or it has no header. */
import { HowdahError } from '@howdah/contracts';
import { withQuotesEmptied } from './fields.js';
import { fits, SEPARATORS, type Sample, type Samples } from './sample.js';
import { csvSettings } from './settings.js';
import { titleRemedy } from './title.js';

/** A comma that is neither followed by a space, as in a sentence, nor a decimal comma. */
const SEPARATING_COMMA = /,(?! |\d)|(?<!\d),\d|,\d+,/;

/**
 * The sample of the separator that the first row holds. If that holds several, the rows below decide.
 * @throws `BAD_RECORD` if they do not.
 */
export function chooseSeparator(samples: Samples, hasHeader: boolean): Sample {
  const [usual] = samples;
  const inFirstRow = samples.filter((sample) => countInFirstRow(sample) > 0);
  const [first] = inFirstRow;
  if (!first) return usual;
  // Commas, semicolons and bars are all common in the fields of a file of tabs.
  if (first === usual && usual.dialect.separator === '\t') return usual;
  // Rows with no header may be of any length, so their lengths prove less.
  if (!hasHeader && isClearlyCommas(inFirstRow)) return first;

  const [best = first, ...tied] = highestScoring(inFirstRow, fittingRows);
  if (tied.length === 0 && (best === usual || isInMostRows(best))) return best;
  if (isClearlyCommas([best, ...tied])) return best;
  throw ambiguous(tied.length > 0 ? [best, ...tied] : [best, usual], samples);
}

/** The option that names `separator` on a command line. */
function separatorOption(separator: string): string {
  return `-D '${csvSettings.csvSeparator.keys[0]}=${separator === '\t' ? 'tab' : separator}'`;
}

/** Whether the first of `candidates` is the comma, outnumbers each other one, and cannot be text. */
function isClearlyCommas(candidates: readonly Sample[]): boolean {
  const [mostCommon, ...asCommon] = highestScoring(candidates, countInFirstRow);
  if (!mostCommon || mostCommon !== candidates[0] || asCommon.length > 0) return false;
  return (
    mostCommon.dialect.separator === ',' && SEPARATING_COMMA.test(unquotedFirstRow(mostCommon))
  );
}

function unquotedFirstRow({ rows: [first], dialect }: Sample): string {
  return withQuotesEmptied(first?.text ?? '', dialect);
}

function countInFirstRow(sample: Sample): number {
  return unquotedFirstRow(sample).split(sample.dialect.separator).length - 1;
}

/** How many rows have as many fields as the first. */
function fittingRows({ rows }: Sample): number {
  const [first] = rows;
  return !first || first.error ? 0 : rows.filter((row) => !row.error && fits(row, first)).length;
}

/** If not, the separator may be text in a title, or in a file of one column. */
function isInMostRows({ rows, dialect }: Sample): boolean {
  return rows.filter(({ text }) => text.includes(dialect.separator)).length > rows.length / 2;
}

function highestScoring(samples: readonly Sample[], score: (sample: Sample) => number): Sample[] {
  const scores = samples.map(score);
  return samples.filter((_, i) => scores[i] === Math.max(...scores));
}

function ambiguous(candidates: readonly Sample[], samples: Samples): HowdahError {
  const marks = candidates.map(({ dialect }) => dialect.separator);
  const problem = `Its fields may be separated by ${marks.map((mark) => SEPARATORS[mark]).join(' or by ')}.`;
  const remedy = `Say which, with ${marks.map(separatorOption).join(' or ')}.`;
  return new HowdahError('BAD_RECORD', `${problem} ${remedy}${titleRemedy(samples)}`);
}
