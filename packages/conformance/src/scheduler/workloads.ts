import { PRIORITIES } from '@howdah/contracts';
import fc from 'fast-check';
import { expectThat } from '../expect.js';
import type { ClusterSize, ModelJobTracker } from './model/job-tracker.js';
import type { JobDescription, ModelJob } from './model/job.js';

/** How long a scheduler may go on without any task's success, while there is work. */
export const STALL_LIMIT_MS = 60_000;

/** A cluster, and the jobs that are submitted to it, 0.6 s apart. */
export interface Workload extends ClusterSize {
  readonly jobs: readonly JobDescription[];
}

/** A whole number in a range. */
export const between = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });

/** Small workloads of every kind, which any cluster can finish. */
export const workloads: fc.Arbitrary<Workload> = fc
  .record({
    nodes: between(1, 4),
    slots: between(1, 4),
    jobs: fc.array(
      fc.record(
        {
          maps: between(1, 10),
          taskMs: fc.constantFrom(300, 900, 2100),
          reduces: between(0, 3),
          user: fc.constantFrom('ann', 'bob', 'cat'),
          priority: fc.constantFrom(...PRIORITIES),
          slotsEach: between(1, 3),
          inputOn: between(1, 5),
          excludedNode: between(2, 4),
          isSlow: fc.boolean(),
        },
        { requiredKeys: ['maps', 'taskMs'] },
      ),
      { minLength: 1, maxLength: 4 },
    ),
  })
  .filter(({ slots, jobs }) => jobs.every(({ slotsEach = 1 }) => slotsEach <= slots));

/** Workloads that use every feature, whatever the seed. */
export const mixedWorkloads: readonly Workload[] = [
  { nodes: 1, slots: 2, jobs: [{ maps: 5, reduces: 3, taskMs: 900 }] },
  {
    nodes: 3,
    slots: 3,
    jobs: [
      { maps: 10, reduces: 3, taskMs: 2100, inputOn: 1, priority: 'VERY_LOW' },
      { maps: 4, reduces: 2, taskMs: 900, user: 'bob', slotsEach: 2, excludedNode: 2 },
      { maps: 2, taskMs: 2100, user: 'cat', inputOn: 4, priority: 'HIGH', isSlow: true },
    ],
  },
];

/** Submits jobs 0.6 s apart. */
export function submitAll(model: ModelJobTracker, jobs: readonly JobDescription[]): ModelJob[] {
  return jobs.map((description) => {
    const job = model.submit(description);
    model.run(600);
    return job;
  });
}

/** Runs until the jobs are done, or until no task has succeeded for too long. */
export function drain(model: ModelJobTracker, jobs: readonly ModelJob[]): void {
  const successes = (): number =>
    jobs.reduce((sum, job) => sum + job.finished('map') + job.finished('reduce'), 0);
  for (let before = -1; successes() > before;) {
    before = successes();
    model.run(STALL_LIMIT_MS, () => successes() > before || jobs.every((job) => job.isDone));
  }
}

/** Expects the jobs to finish. */
export function expectFinish(model: ModelJobTracker, jobs: readonly ModelJob[]): void {
  drain(model, jobs);
  const stuck = jobs.find((job) => !job.isDone);
  if (!stuck) return;
  const left = (['map', 'reduce'] as const).map(
    (type) => `${stuck.tasks[type].length - stuck.finished(type)} of its ${type}s`,
  );
  const problem = `${stuck.id} never finishes: ${left.join(' and ')} are left`;
  expectThat(false, `${problem}, and no task has succeeded for ${STALL_LIMIT_MS / 1000} s.`);
}
