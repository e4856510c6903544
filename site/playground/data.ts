// The keys and values of a run, as text. It is the part of a recording that a student can open.
import * as z from 'zod/mini';

/** The longest key or value that is shown. */
export const MAX_VALUE_LENGTH = 300;

const value = z.string().check(z.maxLength(MAX_VALUE_LENGTH + 1));
const pairs = z.array(z.tuple([value, value]));
const number = z.int().check(z.gte(0));

const callSchema = z.object({
  /** What it was given: a `line` of text or another `record` in a map, a `key` in a reduce, or nothing. */
  kind: z.enum(['line', 'record', 'key', 'cleanup']),
  key: value,
  values: z.array(value),
  pairs,
});

const mapSchema = z.object({
  number,
  /** The number of the block in which its split starts, if it reads the text. */
  block: z.optional(number),
  calls: z.array(callSchema),
  /** What each reducer fetched from it: sorted, and after any combiner. */
  partitions: z.array(z.object({ number, pairs })),
});

const jobSchema = z.object({
  maps: z.array(mapSchema),
  reduces: z.array(z.object({ number, calls: z.array(callSchema) })),
  hasCombiner: z.boolean(),
});

/** Checks a {@link RunData}. */
export const runDataSchema = z.object({
  /** The text of each block. */
  blocks: z.array(z.string()).check(z.maxLength(16)),
  /** The user's job, or each job of a chain. */
  jobs: z.array(jobSchema).check(z.minLength(1)),
  /** Whether there were more pairs than are kept. */
  isCut: z.boolean(),
});

/** The text, and the pairs that were made of it. */
export type RunData = z.infer<typeof runDataSchema>;
/** What went into and came out of each task of one job. */
export type JobData = z.infer<typeof jobSchema>;
/** One map task's input and output. */
export type MapData = z.infer<typeof mapSchema>;
/** What one call of the job's code was given, and what it emitted. */
export type Call = z.infer<typeof callSchema>;
/** A key and a value. */
export type Pair = Call['pairs'][number];

/** The call that best shows what a reduce does: the first that has the most values. */
export function busiestCall(calls: readonly Call[]): Call | undefined {
  return calls
    .filter(({ kind }) => kind === 'key')
    .reduce<Call | undefined>(
      (best, call) => (best && best.values.length >= call.values.length ? best : call),
      undefined,
    );
}

/** What a call was given, such as `“a line”`, `(the, 8)` or `the: [1, 1]`. */
export function inputText({ kind, key }: Call, values: string): string {
  const texts = {
    line: `“${values}”`,
    record: `(${key}, ${values})`,
    key: `${key}: [${values}]`,
    cleanup: 'At cleanup',
  };
  return texts[kind];
}
