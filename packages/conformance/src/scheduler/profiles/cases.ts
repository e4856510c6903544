/* A clause as a table: each row says what happens to a cluster, and what must come of it. */
import { expectEqual } from '../../expect.js';
import type { ModelCluster, ModelJobTracker } from '../model/job-tracker.js';
import type { ModelJob } from '../model/job.js';
import type { JobDescription } from '../model/job-description.js';
import { takeStep, type Step } from '../steps.js';
import type { clause, SchedulerSubject } from '../subject.js';
import { expectNoViolation } from '../workloads.js';
import { FILL_MS } from './common.js';

/** What came of a case. Jobs are numbered from 1, in the order of submission. */
interface Results {
  /** The map slots that each job holds. */
  readonly maps: readonly number[];
  /** The reduce slots that each job holds. */
  readonly reduces: readonly number[];
  /** The job of each launch. */
  readonly order: readonly number[];
  /** The time of each launch. */
  readonly startsMs: readonly number[];
  /** The time of each preemption. */
  readonly killsMs: readonly number[];
  /** The jobs that were refused. */
  readonly refused: readonly number[];
  /** Each share's name, jobs, map slots and reduce slots. */
  readonly shares: readonly (readonly [string, readonly number[], number, number])[] | undefined;
}

/** One row. The cluster has one tracker by default, and the only step is to let it fill. */
export interface Case extends Omit<ModelCluster, 'nodes'> {
  readonly nodes?: number;
  /** What the factory is given. */
  readonly options?: object;
  /** These are submitted at once, before the first heartbeat. */
  readonly jobs: readonly JobDescription[];
  readonly steps?: readonly Step[];
  readonly expected: Partial<Results>;
}

const DESCRIPTIONS: Readonly<Record<keyof Results, string>> = {
  maps: 'The list of the map slots that each job holds',
  reduces: 'The list of the reduce slots that each job holds',
  order: 'With the jobs numbered from 1, the order of the launches',
  startsMs: 'The list of the times of the launches, in ms,',
  killsMs: 'The list of the times of the preemptions, in ms,',
  refused: 'With the jobs numbered from 1, the list of those that are refused',
  shares: "The list of each share's name, jobs, map slots and reduce slots",
};

/** One heartbeat of each of these nodes, in turn. */
export const heartbeatsOf = (...nodes: number[]): Step[] =>
  nodes.map((heartbeatOf) => ({ heartbeatOf }));

/** A job with more maps than any case has slots. They never end. */
export const manyMaps = (more?: Partial<JobDescription>): JobDescription => ({ maps: 40, ...more });

/** The same for reduces, which may start at once. */
export function manyReduces(more?: Partial<JobDescription>): JobDescription {
  return { maps: 1, reduces: 40, slowStart: 0, ...more };
}

/** The part of a clause that checks these rows. */
export function cases(
  ...examples: Case[]
): Pick<Parameters<typeof clause<Case>>[0], 'examples' | 'check'> {
  return { examples, check };
}

async function check({ start }: SchedulerSubject, row: Case): Promise<void> {
  const { nodes = 1, options, steps = [{ runMs: FILL_MS }], expected } = row;
  const model = await start({ ...row, nodes }, options);
  const jobs: (ModelJob | undefined)[] = [];
  function submit(job: JobDescription): void {
    const isRefused = expected.refused && model.refusalOf(job) !== undefined;
    jobs.push(isRefused ? undefined : model.submit(job));
  }
  row.jobs.forEach(submit);
  for (const step of steps) {
    if ('submit' in step) submit(step.submit);
    else takeStep(model, step);
  }
  expectNoViolation(model);
  const results = resultsOf(model, jobs);
  for (const key of Object.keys(expected) as (keyof Results)[])
    expectEqual(DESCRIPTIONS[key], results[key], expected[key]);
}

function resultsOf(model: ModelJobTracker, jobs: readonly (ModelJob | undefined)[]): Results {
  const { heartbeats } = model;
  const numberOf = ({ id }: { id: string }): number => jobs.findIndex((job) => job?.id === id) + 1;
  const rounded = (slots: number): number => Number(slots.toFixed(2));
  return {
    maps: jobs.map((job) => job?.held('map') ?? 0),
    reduces: jobs.map((job) => job?.held('reduce') ?? 0),
    order: heartbeats.flatMap(({ launched }) => launched.map(({ task }) => numberOf(task.job))),
    startsMs: heartbeats.flatMap(({ launched, elapsedMs }) => launched.map(() => elapsedMs)),
    killsMs: heartbeats.flatMap(({ preempted, elapsedMs }) => preempted.map(() => elapsedMs)),
    refused: jobs.flatMap((job, index) => (job ? [] : [index + 1])),
    get shares() {
      return model.shares()?.map(({ name, jobs: members, slots }) => {
        return [name, members.map(numberOf), rounded(slots.map), rounded(slots.reduce)] as const;
      });
    },
  };
}
