/* Compares a job's output with the one that it should give. */
import { hasCode, HowdahError, statusIfExists, type QualifiedPath } from '@howdah/contracts';
import { readAsText, readLines, readUtf8, strictDecoder, type ByteWriter } from '@howdah/io';
import { fileSystemOf } from '@howdah/mr-core/engine';
import { listInputFiles } from '@howdah/mr-core/planning';
import { differenceOf, excerptsOf, isSameLine, type Difference } from './lines.js';
import { ROUNDING } from './numbers.js';
import type { Expectation } from './protocol.js';
import type { CheckOutcome } from './report.js';
import { localAccess } from './subject.js';

/** The most input, and the most output, that can be compared. */
export const EXPECT_LIMIT = {
  records: 500_000,
  sizeBytes: 32 * 2 ** 20,
  splits: Infinity,
} as const;

/** That limit, as the start of a message. */
export const EXPECT_LIMIT_IN_WORDS = '--expect takes up to 500,000 records and 32 MiB';

/** A task's file, such as `part-00000` or `rejected-m-00002.gz`, but not a MapFile's index. */
const TASK_FILE = /-\d{5}(\.\w+|\/data)?$/;

/** What a job should give. */
export interface Expected {
  readonly lines: readonly string[];
  /** Whether it came from a folder, which holds the named outputs too. */
  readonly isFolder: boolean;
}

/**
 * Reads a file, or the files of an output folder in the order of their names.
 * @throws `NOT_FOUND`; `INVALID_ARGUMENT` if it is too large, or not UTF-8.
 */
export async function readExpected(path: QualifiedPath): Promise<Expected> {
  const fileSystem = fileSystemOf(localAccess, path);
  const status = await statusIfExists(fileSystem, path.path);
  const listed = status && (await listInputFiles(fileSystem, path, true).catch(noFiles));
  if (!listed) {
    const problem = status ? 'holds no files' : 'does not exist';
    throw new HowdahError('NOT_FOUND', `The expected output ${path.path} ${problem}.`);
  }
  const all = listed.map((file) => file.path).sort();
  const ofTasks = all.filter((file) => TASK_FILE.test(file));
  const decoder = strictDecoder('utf-8');
  const lines: string[] = [];
  let sizeBytes = 0;
  for (const file of ofTasks.length > 0 ? ofTasks : all) {
    for await (const line of linesIn(readAsText(fileSystem, file))) {
      if (
        (sizeBytes += line.length + 1) > EXPECT_LIMIT.sizeBytes ||
        lines.length === EXPECT_LIMIT.records
      )
        throw invalid(`${EXPECT_LIMIT_IN_WORDS}, and ${path.path} has more. Use a smaller case.`);
      try {
        lines.push(decoder.decode(line));
      } catch {
        throw invalid(`The expected output ${file} is not valid UTF-8. Save it as UTF-8.`);
      }
    }
  }
  return { lines, isFolder: status.type === 'directory' };
}

/** Compares the files that a job wrote with the expected lines. */
export async function compareOutput(
  files: ReadonlyMap<string, ByteWriter>,
  expected: Expected,
  expectation: Expectation,
): Promise<CheckOutcome> {
  const memory = {
    async *read(name: string, { offset = 0, length = Infinity } = {}) {
      yield files
        .get(name)!
        .written()
        .subarray(offset, offset + length);
    },
  };
  const isCompared = (name: string): boolean =>
    !name.endsWith('/index') && (expected.isFolder || /^part-([mr]-)?\d/.test(name));
  const actual: string[] = [];
  for (const name of [...files.keys()].filter(isCompared).sort())
    for await (const line of linesIn(readAsText(memory, name))) actual.push(readUtf8(line));

  const compare = (options: Partial<Expectation>): Mismatch | undefined =>
    mismatchOf(expected.lines, actual, { ...expectation, ...options });
  const mismatch = compare({});
  if (!mismatch) return { status: 'passed' };
  const [wanted, given] = excerptsOf(mismatch.difference);
  const looser = LOOSER_COMPARISONS.find(({ options }) => !compare(options));
  const composed = (lines: readonly string[]): string[] => lines.map((line) => line.normalize());
  // Such lines look the same when they are shown.
  const isByAccents = !mismatchOf(composed(expected.lines), composed(actual), expectation);
  return {
    status: 'failed',
    cause: mismatch.cause,
    example: {
      runs: [
        { how: 'expected', output: wanted },
        { how: "the job's", output: given },
      ],
    },
    remedy: isByAccents
      ? ACCENTS
      : looser && `They differ only in ${looser.what}. To allow that, add ${looser.flags}.`,
  };
}

const ACCENTS =
  'They differ only in how accents are stored: as part of a letter (NFC), or after it (NFD). Save the input and the expected output in one form.';

const LOOSER_COMPARISONS: readonly {
  options: Partial<Expectation>;
  what: string;
  flags: string;
}[] = [
  { options: { ignoreOrder: true }, what: 'the order of lines', flags: '--ignore-order' },
  { options: { ignoreWhitespace: true }, what: 'white space', flags: '--ignore-whitespace' },
  {
    options: { ignoreOrder: true, ignoreWhitespace: true },
    what: 'order and white space',
    flags: '--ignore-order --ignore-whitespace',
  },
  {
    options: { tolerance: 0.01 },
    what: 'the digits of fractions',
    flags: '--tolerance 0.01, or less',
  },
];

interface Mismatch {
  readonly cause: string;
  readonly difference: Difference;
}

function mismatchOf(
  expected: readonly string[],
  actual: readonly string[],
  { ignoreOrder, ignoreWhitespace, tolerance: given }: Expectation,
): Mismatch | undefined {
  const tolerance = { relative: given ?? ROUNDING, absolute: given ?? 0 };
  const normalize = (lines: readonly string[]): string[] =>
    ignoreWhitespace
      ? lines.map((line) => line.replace(/\s+/g, ' ').trim()).filter(Boolean)
      : lines.slice(0, lines.findLastIndex(Boolean) + 1);
  const [wanted, got] = [normalize(expected), normalize(actual)];
  const at = wanted.findIndex(
    (line, i) => i >= got.length || !isSameLine(line, got[i]!, tolerance),
  );
  if (at < 0 && wanted.length === got.length) return undefined;
  const difference = differenceOf(wanted, got, tolerance);
  if (difference) {
    const [missing, extra] = difference.map(({ length }) => length);
    return {
      difference,
      cause: `The output lacks ${missing} of the ${wanted.length} expected line(s), and has ${extra} other(s).`,
    };
  }
  if (ignoreOrder) return undefined;
  const cause = `The output has the expected lines in another order, from line ${at + 1} on.`;
  return { cause, difference: [[wanted[at]!], [got[at]!]] };
}

/** As a job reads lines: any line end is accepted, and a byte order mark is dropped. */
async function* linesIn(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  for await (const { bytes, starts, ends } of readLines(chunks, { start: 0, end: Infinity }))
    for (let i = 0; i < starts.length; i++) yield bytes.subarray(starts[i], ends[i]);
}

function noFiles(error: unknown): undefined {
  if (!hasCode(error, 'NOT_FOUND')) throw error;
}

function invalid(message: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', message);
}
