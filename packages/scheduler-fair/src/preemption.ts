import type { Decision, TaskType } from '@howdah/contracts';
import type { PoolClaim } from './claims.js';
import type { FairOptions } from './options.js';
import { fairShares, shareAt, sum } from './shares.js';
import { Starvation, type Deficit } from './starvation.js';

/**
 * Finds the pools that are starved of one type of slot, and kills attempts to free slots for them.
 */
export class Preemption {
  private starvations = new Map<string, Starvation>();
  private lastRoundMs = -Infinity;

  constructor(
    private readonly type: TaskType,
    private readonly options: FairOptions,
  ) {}

  /**
   * The slots that a pool lacks, if it has been starved past a timeout. It then takes any slot,
   * near or far.
   */
  deficitOf(claim: PoolClaim, nowMs: number): Deficit | undefined {
    return this.starvations.get(claim.pool.name)?.deficit(claim, nowMs);
  }

  /**
   * Looks at the pools after a heartbeat's launches, and picks the attempts to kill.
   * @param slots - The cluster's, after those launches.
   */
  review(
    pools: readonly PoolClaim[],
    slots: { total: number; free: number },
    nowMs: number,
  ): Decision[] {
    const { preemption = false, preemptionIntervalMs = 15_000 } = this.options;
    if (!preemption) return [];
    const shares = fairShares(pools, slots.total);
    this.noteStarvation(pools, shares, nowMs);
    if (nowMs - this.lastRoundMs < preemptionIntervalMs) return [];

    const deficits = pools.flatMap((claim) => {
      const deficit = this.deficitOf(claim, nowMs);
      return deficit ? [{ ...deficit, name: claim.pool.name }] : [];
    });
    const decisions =
      deficits.length > 0 ? this.chooseAttempts(deficits, slots.free, pools, shares) : [];
    if (decisions.length > 0) this.lastRoundMs = nowMs;
    return decisions;
  }

  private noteStarvation(pools: readonly PoolClaim[], shares: number[], nowMs: number): void {
    const { fairSharePreemptionTimeoutMs = Infinity } = this.options;
    const before = this.starvations;
    this.starvations = new Map();
    for (const [index, claim] of pools.entries()) {
      const { name } = claim.pool;
      const starvation = before.get(name) ?? new Starvation(fairSharePreemptionTimeoutMs);
      starvation.update(claim, shareAt(shares, index), nowMs);
      this.starvations.set(name, starvation);
    }
  }

  /**
   * Kills the newest attempts, which lose the least work, of the pools that are above their shares.
   */
  private chooseAttempts(
    deficits: readonly (Deficit & { readonly name: string })[],
    freeSlots: number,
    pools: readonly PoolClaim[],
    shares: readonly number[],
  ): Decision[] {
    const attempts = pools.flatMap(({ pool, jobs }, index) => {
      const own = jobs.flatMap(({ job, slotsEach }) =>
        [...job.runningAttempts(this.type)].map((attempt) => ({ ...attempt, slotsEach })),
      );
      const usage = {
        pool,
        share: shareAt(shares, index),
        held: sum(own.map((one) => one.slotsEach)),
      };
      return own.map((attempt) => ({ ...attempt, usage }));
    });
    // Attempts that an earlier round killed hold slots until they end, but are not listed. Count
    // those slots as freed. A pool's `held` cannot be used here, as it includes this heartbeat's
    // launches.
    const running = pools.flatMap(({ jobs }) =>
      jobs.map(({ job, slotsEach }) => job.tasks[this.type].running * slotsEach),
    );
    let freedSlots = freeSlots + sum(running) - sum(attempts.map(({ slotsEach }) => slotsEach));
    const wholeSlots = sum(deficits.map(({ slots }) => slots));
    const partsOfSlots = deficits.filter(({ isPartOfSlot }) => isPartOfSlot).length;
    const starved = deficits.map(({ name }) => name).join(' and pool ');

    const decisions: Decision[] = [];
    attempts.reverse().sort((a, b) => b.startedMs - a.startedMs);
    for (const { attempt, slotsEach, usage } of attempts) {
      if (freedSlots >= wholeSlots + partsOfSlots) break;
      const { pool, share, held } = usage;
      // No pool goes below its share for a fraction of a slot, or the two would preempt each other
      // for ever.
      if (held - slotsEach < (freedSlots < wholeSlots ? Math.floor(share) : share)) continue;
      const excess = `pool ${pool.name} holds ${held} ${this.type} slot${held === 1 ? '' : 's'}, above its share of ${Number(share.toFixed(2))}`;
      const reason = `${excess}, and pool ${starved} starved too long`;
      decisions.push({ action: 'preempt', attempt, reason });
      usage.held -= slotsEach;
      freedSlots += slotsEach;
    }
    return decisions;
  }
}
