import type { Decision, TaskType } from '@howdah/contracts';
import type { PoolClaim } from './claims.js';
import type { FairOptions } from './options.js';
import { fairShares, guaranteeOf, isNeedy, sum } from './shares.js';

/** Since when a pool has been starved, in each of the two ways. */
interface Hunger {
  readonly ofMinShareMs?: number;
  readonly ofFairShareMs?: number;
}

/** Watches for pools that starve of one type of slot, and takes slots back for them. */
export class Preemption {
  private hungers = new Map<string, Hunger>();
  private lastRoundMs = -Infinity;

  constructor(
    private readonly type: TaskType,
    private readonly options: FairOptions,
  ) {}

  /** Whether a pool has starved beyond a timeout. It then takes any slot, near or far. */
  isOverdue(claim: PoolClaim, nowMs: number): boolean {
    return this.timeoutsPassed(claim, nowMs).includes(true);
  }

  /**
   * Looks at the pools as they stand after a heartbeat's launches, and picks the attempts to kill.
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
    this.hungers = new Map(
      pools.map((claim, index) => [claim.pool.name, this.hungerOf(claim, shares[index]!, nowMs)]),
    );
    if (nowMs - this.lastRoundMs < preemptionIntervalMs) return [];

    const debts = pools.map((claim, index) => this.debtTo(claim, shares[index]!, nowMs));
    const starved = pools.filter((_, index) => debts[index]! > 0).map(({ pool }) => pool.name);
    if (starved.length === 0) return [];
    this.lastRoundMs = nowMs;
    return this.collect(sum(debts) - slots.free, pools, shares, starved);
  }

  private hungerOf(claim: PoolClaim, share: number, nowMs: number): Hunger {
    const { ofMinShareMs = nowMs, ofFairShareMs = nowMs } = this.hungers.get(claim.pool.name) ?? {};
    return {
      ofMinShareMs: isNeedy(claim) ? ofMinShareMs : undefined,
      ofFairShareMs: claim.held < Math.floor(share / 2) ? ofFairShareMs : undefined,
    };
  }

  private timeoutsPassed({ pool }: PoolClaim, nowMs: number): [boolean, boolean] {
    const { fairSharePreemptionTimeoutMs = Infinity } = this.options;
    const { ofMinShareMs = nowMs, ofFairShareMs = nowMs } = this.hungers.get(pool.name) ?? {};
    return [
      nowMs - ofMinShareMs > pool.minShareTimeoutMs,
      nowMs - ofFairShareMs > fairSharePreemptionTimeoutMs,
    ];
  }

  /** The slots that a pool is owed. */
  private debtTo(claim: PoolClaim, share: number, nowMs: number): number {
    const [forMinShare, forFairShare] = this.timeoutsPassed(claim, nowMs);
    const due = Math.max(
      forMinShare ? guaranteeOf(claim) : 0,
      forFairShare ? Math.floor(share) : 0,
    );
    return Math.max(0, due - claim.held);
  }

  /** Kills the newest attempts, which lose least, and takes no pool below its share. */
  private collect(
    owed: number,
    pools: readonly PoolClaim[],
    shares: readonly number[],
    starved: readonly string[],
  ): Decision[] {
    const attempts = pools.flatMap(({ pool, jobs }, index) => {
      const own = jobs.flatMap(({ job, slotsEach }) =>
        [...job.runningAttempts(this.type)].map((attempt) => ({ ...attempt, slotsEach })),
      );
      const account = { pool, share: shares[index]!, held: sum(own.map((one) => one.slotsEach)) };
      return own.map((attempt) => ({ ...attempt, account }));
    });
    // Attempts that are still dying of an earlier round have been paid with once already. They hold
    // slots but are not listed. A pool's `held` would count this heartbeat's launches among them.
    const running = pools.flatMap(({ jobs }) =>
      jobs.map(({ job, slotsEach }) => job.tasks[this.type].running * slotsEach),
    );
    owed -= sum(running) - sum(attempts.map(({ slotsEach }) => slotsEach));

    const decisions: Decision[] = [];
    attempts.reverse().sort((a, b) => b.startedMs - a.startedMs);
    for (const { attempt, slotsEach, account } of attempts) {
      const { pool, share, held } = account;
      if (owed <= 0 || held - slotsEach < Math.floor(share)) continue;
      const excess = `pool ${pool.name} holds ${held} ${this.type} slots, above its share of ${Number(share.toFixed(1))}`;
      const reason = `${excess}, and pool ${starved.join(' and pool ')} starved too long`;
      decisions.push({ action: 'preempt', attempt, reason });
      account.held -= slotsEach;
      owed -= slotsEach;
    }
    return decisions;
  }
}
