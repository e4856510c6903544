/* What a TaskTracker may do next. Each step makes sense, or does nothing, whatever came before it. */
import type { ErrorCode } from '@howdah/contracts';
import fc from 'fast-check';

/** The jobs, of which some have ids that start alike, and some have no reduces. */
export const JOBS = [
  { id: 'job_202601010000_1000', user: 'alice', reduces: 2 },
  { id: 'job_202601010000_10000', user: 'alice', reduces: 0 },
  { id: 'job_202601020000_1000', user: 'bob', reduces: 3 },
] as const;

/** Starts an attempt. One that `waits` runs until a later step lets it finish, or kills it. */
export interface RunStep {
  readonly do: 'run';
  /** An index into {@link JOBS}. */
  readonly job: number;
  readonly task: 'map 0' | 'map 1' | 'reduce 0';
  readonly lines: number;
  readonly waits: boolean;
  readonly throws?: ErrorCode;
}

/**
 * One step. `attempt` chooses among those that wait, counting round, and `output` among the
 * partitions that are kept. `read` takes `sizeBytes`, and the rest only after the next release.
 */
export type Step =
  | RunStep
  | { readonly do: 'finish'; readonly attempt: number }
  | { readonly do: 'kill'; readonly attempt: number; readonly afterMs: number }
  | { readonly do: 'read'; readonly output: number; readonly sizeBytes: number }
  | { readonly do: 'release'; readonly job: number }
  | { readonly do: 'reopen' };

const job = fc.nat(JOBS.length - 1);
const attempt = fc.nat(3);
const named = <Name extends string>(name: Name): fc.Arbitrary<Name> => fc.constant(name);
const record = <T>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }): fc.Arbitrary<T> =>
  fc.record(fields, { noNullPrototype: true }) as fc.Arbitrary<T>;

const run = record<RunStep>({
  do: named('run'),
  job,
  task: fc.constantFrom('map 0', 'map 1', 'map 0', 'reduce 0'),
  lines: fc.nat(300),
  waits: fc.boolean(),
  throws: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 4 },
    fc.constantFrom<ErrorCode[]>('SAFE_MODE', 'BAD_INPUT', 'CONNECTION_LOST', 'STORAGE_FULL'),
  ),
});

/** Any step. */
export const anyStep: fc.Arbitrary<Step> = fc.oneof(
  { arbitrary: run, weight: 12 },
  { arbitrary: record({ do: named('finish'), attempt }), weight: 3 },
  { arbitrary: record({ do: named('kill'), attempt, afterMs: fc.nat(10) }), weight: 3 },
  { arbitrary: record({ do: named('read'), output: fc.nat(20), sizeBytes: fc.nat(1) }), weight: 3 },
  { arbitrary: record({ do: named('release'), job }), weight: 2 },
  { arbitrary: record({ do: named('reopen') }), weight: 1 },
);

const map = { do: 'run', job: 0, task: 'map 0', lines: 300, waits: false } as const;

/** A short sequence with each kind of step, which every launcher is given in full. */
export const FIXED_STEPS: readonly Step[] = [
  map,
  { ...map, job: 2, lines: 200, waits: true },
  { ...map, task: 'map 1', throws: 'SAFE_MODE' },
  { ...map, job: 1, lines: 5 },
  { ...map, job: 1, task: 'map 1', waits: true },
  { do: 'read', output: 0, sizeBytes: 1 },
  { do: 'release', job: 0 },
  { do: 'finish', attempt: 1 },
  { do: 'finish', attempt: 0 },
  { do: 'read', output: 1, sizeBytes: 1 },
  { do: 'release', job: 1 },
  { ...map, job: 2, task: 'reduce 0', waits: true },
  { do: 'kill', attempt: 0, afterMs: 5 },
  { do: 'reopen' },
  { ...map, lines: 100 },
];
