import type { Share } from '@howdah/contracts';
import type { Capability } from '../clause.js';
import { expectThat, show } from '../expect.js';
import { unseenChanges } from './inputs/crossed.js';
import { changingWorkloads, fewWorkloads, namedWorkloads } from './inputs/fixed.js';
import { someWorkloads } from './inputs/random.js';
import { TASK_TYPES, type ModelJob } from './model/job.js';
import { clause, type SchedulerSubject } from './subject.js';
import { play, type Workload } from './workloads.js';

/** The capability of a clause about `shares`. */
export const hasShares: Capability<SchedulerSubject> = {
  description: 'a `shares` method',
  isDeclaredBy: async ({ create }) => (await create()).shares !== undefined,
};

/** The part of a clause that calls `shares` between heartbeats, and checks each share. */
function checkingShares(
  problemOf: (share: Partial<Share> | undefined) => string | false,
): Omit<Parameters<typeof clause<Workload>>[0], 'id' | 'level' | 'text' | 'reason'> {
  return {
    needs: hasShares,
    ...someWorkloads,
    examples: [
      changingWorkloads[0]!,
      unseenChanges,
      ...fewWorkloads.slice(0, 2),
      ...namedWorkloads,
    ],
    async check({ start }, workload) {
      const model = await start(workload);
      let count = 0;
      const checkNow = (): void => {
        const shares: unknown = model.shares();
        const when = `At ${model.elapsedMs / 1000} s, \`shares\` gives`;
        expectThat(Array.isArray(shares), `${when} ${show(shares)}, not an array.`);
        for (const problem of (shares as Share[]).map(problemOf))
          expectThat(!problem, `${when} a share ${problem}.`);
      };
      checkNow();
      model.beforeAssign = () => void (count++ % 3 === 0 && checkNow());
      play(model, workload, () => void (model.jobs.size < 10 && checkNow()));
    },
  };
}

/** What `shares` and `poolOf` give to the web pages. */
export const shareClauses = [
  clause({
    id: 'SCHED-15',
    level: 'MUST',
    text: '`shares` returns an array of shares, each with a `name` and an array of `jobs`. It does not throw, even before the first heartbeat, for no jobs or no slots, or for a job that `assign` has not seen yet. It may be called at any moment, so it may be given jobs and slots that no heartbeat ever sees.',
    reason: 'A user may open the page of the queues at any moment.',
    ...checkingShares(
      (share) =>
        (typeof share?.name !== 'string' || !Array.isArray(share.jobs)) &&
        `with the name ${show(share?.name)} and the jobs ${show(share?.jobs)}`,
    ),
  }),
  clause({
    id: 'SCHED-16',
    level: 'SHOULD',
    text: 'The `slots` of a share are finite and not negative, even if no job wants a slot of that type.',
    reason: 'The page would show `NaN`, which is what 0 divided by 0 gives.',
    ...checkingShares((share) => {
      const counts = TASK_TYPES.map((type) => share?.slots?.[type] ?? NaN);
      const isValid = counts.every((count) => count >= 0 && count < Infinity);
      return !isValid && `of ${show(share?.slots)} slots`;
    }),
  }),
  clause({
    id: 'SCHED-22',
    level: 'MUST',
    text: '`poolOf` returns a string for every job that has been accepted. It does not throw, even before the first heartbeat, or for a job that `assign` has not seen yet.',
    reason:
      'The JobTracker asks as it accepts or resumes a job, and otherwise shows the job with no pool.',
    needs: {
      description: 'a `poolOf` method',
      isDeclaredBy: async ({ create }) => (await create()).poolOf !== undefined,
    },
    ...someWorkloads,
    examples: [...fewWorkloads.slice(0, 2), ...namedWorkloads],
    async check({ start }, workload) {
      const model = await start(workload);
      const asked = new Set<ModelJob>();
      model.beforeAssign = () => {
        for (const job of model.jobs) {
          if (asked.has(job)) continue;
          asked.add(job);
          const pool: unknown = model.poolOf(job);
          const problem = `\`poolOf\` gives ${show(pool)} for ${job.id}, not a string.`;
          expectThat(typeof pool === 'string', `At ${model.elapsedMs / 1000} s, ${problem}`);
        }
      };
      play(model, workload);
    },
  }),
];
