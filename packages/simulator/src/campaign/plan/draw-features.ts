/*
 * The features that only some plans have: users, quotas, concat, atomic appends, the balancer,
 * random maps and changed input.
 */
import type { Quota } from '@howdah/hdfs-core';
import type { PlanRandom } from './plan-random.js';
import { MAX_FAULTS } from './draw-faults.js';
import type { Plan, PlannedFault, PlannedJob, WriterStep } from './plan.js';

/** Adds some features to a plan. Each is chosen independently, so combinations occur too. */
export function addFeatures(plan: Plan, random: PlanRandom): Plan {
  const hasUsers = random.oneIn(3);
  // Other plans wait for a lease to expire. Concat would end that lease; the balancer holds its
  // own.
  const mayEndLeases = plan.leaseEnd === 'request';
  const writers = plan.writers.map((steps) => [
    ...(mayEndLeases && random.oneIn(3) ? withConcat(steps, random) : steps),
    ...(hasUsers && plan.writers.length > 1 ? [{ ...steps[0]!, action: 'intrude' } as const] : []),
  ]);
  const hasSpareNode = plan.nodes > Number(plan.conf['dfs.replication']);
  const jobs = plan.jobs.map((job) =>
    job.reducers > 0 && random.oneIn(4) ? randomised(job) : job,
  );
  return {
    ...plan,
    jobs,
    faults: withJobFaults(plan, jobs, random),
    ...(hasUsers && { hasUsers }),
    ...(writers.length > 0 && random.oneIn(5) && { quota: drawQuota(plan, random) }),
    ...(mayEndLeases &&
      hasSpareNode &&
      random.oneIn(5) && { balancerAtMs: random.integer(0, 3000) }),
    writers: writers.map((steps) =>
      steps.map((one) =>
        one.action === 'append' && random.oneIn(4) ? { ...one, isAtomic: true } : one,
      ),
    ),
  };
}

/** Joins a new file to the writer's first, before the other steps, so that joined files are appended to. */
function withConcat([first, ...rest]: readonly WriterStep[], random: PlanRandom): WriterStep[] {
  const second = {
    ...first!,
    action: 'create',
    ending: random.pick('close', 'close', 'abort'),
  } as const;
  return [first!, second, { ...first!, action: 'concat' }, ...rest];
}

function drawQuota({ conf }: Plan, random: PlanRandom): Quota {
  const nameQuota = random.integer(2, 4);
  const spaceQuotaBytes = Number(conf['dfs.replication']) * random.integer(600, 2000);
  return random.pick<Quota>({ nameQuota }, { spaceQuotaBytes }, { nameQuota, spaceQuotaBytes });
}

/**
 * It needs two reduces, because the bug to find is two reduces that copied different map output.
 */
function randomised(job: PlannedJob): PlannedJob {
  return { ...job, isRandom: true, reducers: 2 };
}

function withJobFaults(
  plan: Plan,
  jobs: readonly PlannedJob[],
  random: PlanRandom,
): PlannedFault[] {
  const faults = [...plan.faults];
  const common = (): Pick<PlannedFault, 'id' | 'host' | 'delayMs' | 'durationMs'> => ({
    id: faults.length + 1,
    host: `node${random.integer(1, plan.nodes)}`,
    delayMs: random.integer(0, random.pick(3, 100, 1000)),
    durationMs: random.pick(200, 2500, 9000),
  });
  // A random map matters only if it runs again after a reduce has copied from it.
  if (jobs.some(({ isRandom }) => isRandom)) {
    const event = random.pick('shuffle.ended', 'attempt.commit-granted');
    faults.push({
      ...common(),
      kind: 'kill',
      after: { event, count: 1, isAimed: random.oneIn(2) },
    });
  }
  // A job that tolerates failed maps would succeed without the maps that see the change.
  if (jobs.length > 0 && !jobs.some(({ badLine }) => badLine) && random.oneIn(6)) {
    const after = {
      event: 'attempt.started',
      count: random.integer(1, 3),
      isAimed: false,
    } as const;
    faults.push({
      ...common(),
      kind: 'change-input',
      how: random.pick('replace', 'append'),
      after,
    });
  }
  // Two attempts compete to commit only in a task that writes output and is slower than another.
  const reducers = jobs[0]?.reducers;
  if ((reducers === 0 || reducers === 2) && random.oneIn(3)) {
    const type = reducers === 0 ? 'map' : 'reduce';
    faults.push({ ...common(), kind: 'straggler', type, delayMs: 0, durationMs: 10_000 });
  }
  return faults.slice(0, MAX_FAULTS);
}
