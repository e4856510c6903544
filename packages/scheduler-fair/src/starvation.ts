import type { PoolClaim } from './claims.js';
import { guaranteeOf, isBelowMinimum } from './shares.js';

/** The slots that a pool lacks, after it has been starved past a timeout. */
export interface Deficit {
  /** The slots that would bring it up to its minimum, or to its fair share rounded down. */
  readonly slots: number;
  /** Whether it has a share of less than one slot, and holds none. */
  readonly isPartOfSlot: boolean;
}

/**
 * Since when one pool has been starved of one type of slot, below its minimum and below its fair
 * share.
 */
export class Starvation {
  private belowMinShareSinceMs?: number;
  private belowFairShareSinceMs?: number;
  private share = 0;

  constructor(private readonly fairShareTimeoutMs: number) {}

  /** Records the pool's state at a heartbeat. */
  update(claim: PoolClaim, share: number, nowMs: number): void {
    this.share = share;
    // Once it is overdue it stays so up to its whole share, or the last slots freed would go to
    // others.
    const isStarved =
      claim.held < share / 2 || (this.isFairShareOverdue(nowMs) && claim.held < Math.floor(share));
    this.belowMinShareSinceMs = isBelowMinimum(claim)
      ? (this.belowMinShareSinceMs ?? nowMs)
      : undefined;
    this.belowFairShareSinceMs = isStarved ? (this.belowFairShareSinceMs ?? nowMs) : undefined;
  }

  /** The slots that preemption should free for it, if any. */
  deficit(claim: PoolClaim, nowMs: number): Deficit | undefined {
    const { held, pool, smallestTaskSlots } = claim;
    const isMinShareOverdue = nowMs - (this.belowMinShareSinceMs ?? nowMs) > pool.minShareTimeoutMs;
    const forMinShare = isMinShareOverdue ? guaranteeOf(claim) - held : 0;
    const lacking = this.isFairShareOverdue(nowMs) ? this.share - held : 0;
    // To free less than a task takes would throw work away for nothing.
    const forFairShare = Math.floor(lacking / smallestTaskSlots) * smallestTaskSlots;
    const slots = Math.max(0, forMinShare, forFairShare);
    const isPartOfSlot = slots === 0 && lacking > 0 && held === 0 && smallestTaskSlots === 1;
    return slots > 0 || isPartOfSlot ? { slots, isPartOfSlot } : undefined;
  }

  private isFairShareOverdue(nowMs: number): boolean {
    return nowMs - (this.belowFairShareSinceMs ?? nowMs) > this.fairShareTimeoutMs;
  }
}
