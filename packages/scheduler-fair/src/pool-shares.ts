import type { JobProfile, Share, TaskType } from '@howdah/contracts';
import type { Allocations, Pool } from './allocations.js';
import { fairShares, shareAt, sum } from './shares.js';

/** The fair share of each pool that has any of `jobs`, in order of name. */
export function poolShares(
  jobs: readonly JobProfile[],
  clusterSlots: Readonly<Record<TaskType, number>>,
  allocations: Allocations,
): Share[] {
  const byName = new Map<string, { pool: Pool; members: JobProfile[] }>();
  for (const job of jobs) {
    const pool = allocations.poolOf(job);
    const group = byName.get(pool.name) ?? { pool, members: [] };
    group.members.push(job);
    byName.set(pool.name, group);
  }
  const groups = [...byName.values()].sort((a, b) => (a.pool.name < b.pool.name ? -1 : 1));

  function divide(type: TaskType): number[] {
    const demandOf = ({ tasks: { [type]: counts } }: JobProfile): number =>
      (counts.running + counts.runnable) * counts.slotsEach;
    const claims = groups.map(({ pool, members }) => ({
      demand: Math.min(pool.maxSlots[type], sum(members.map(demandOf))),
      minShare: pool.minSlots[type],
      weight: pool.weight,
    }));
    return fairShares(claims, clusterSlots[type]);
  }
  const [map, reduce] = [divide('map'), divide('reduce')];
  return groups.map(({ pool, members }, at) => ({
    name: pool.name,
    terms: termsOf(pool),
    jobs: members,
    slots: { map: shareAt(map, at), reduce: shareAt(reduce, at) },
  }));
}

function termsOf({ weight, minSlots, maxSlots }: Pool): string {
  const limits = (['map', 'reduce'] as const).flatMap((type) => [
    ...(minSlots[type] > 0 ? [`at least ${minSlots[type]} ${type} slots`] : []),
    ...(maxSlots[type] < Infinity ? [`at most ${maxSlots[type]} ${type} slots`] : []),
  ]);
  return [`a pool of weight ${weight}`, ...limits].join(', ');
}
