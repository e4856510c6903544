import type { JobView, TaskType } from '@howdah/contracts';
import type { Queue } from './options.js';
import { roundUp, wholeSlots } from './rounding.js';

/** The slots that a queue is guaranteed, of all those of one type. */
export function capacitySlotsOf({ capacity }: Queue, clusterSlots: number): number {
  return wholeSlots((capacity * clusterSlots) / 100);
}

/** The slots of one type that a queue and its users hold, during one heartbeat. */
export class QueueUsage {
  /** The slots that the queue is guaranteed. On a small cluster it may be 0. */
  readonly capacitySlots: number;
  /** The slots that it holds or has reserved. */
  occupied = 0;
  private readonly maximumSlots: number;
  private readonly byUser = new Map<string, number>();
  /** How many users have tasks waiting, and at least 1. */
  private readonly userCount: number;

  /** @param jobs - Its active jobs, in order. */
  constructor(
    readonly queue: Queue,
    readonly jobs: readonly JobView[],
    private readonly type: TaskType,
    clusterSlots: number,
  ) {
    this.capacitySlots = capacitySlotsOf(queue, clusterSlots);
    this.maximumSlots = wholeSlots((queue.maximumCapacity * clusterSlots) / 100);
    const waiting = jobs.filter((job) => job.tasks[type].runnable > 0);
    this.userCount = Math.max(1, new Set(waiting.map(({ user }) => user)).size);
    for (const job of jobs) this.add(job, job.tasks[type].running);
  }

  /** How full it is. The least full queue is served first. */
  get load(): number {
    // A queue too small for a whole slot is full from the start, and only borrows.
    return this.capacitySlots === 0 ? 1 + this.occupied : this.occupied / this.capacitySlots;
  }

  /** Counts the slots of some of a job's tasks. */
  add(job: JobView, taskCount = 1): void {
    const slots = taskCount * job.tasks[this.type].slotsEach;
    this.occupied += slots;
    this.byUser.set(job.user, (this.byUser.get(job.user) ?? 0) + slots);
  }

  /**
   * Whether the queue may take one more of a job's tasks. One task is always allowed, so that no
   * job waits for ever.
   */
  queueHasRoomFor(job: JobView): boolean {
    const { slotsEach } = job.tasks[this.type];
    return this.occupied === 0 || this.occupied + slotsEach <= this.maximumSlots;
  }

  /** The same, for the job's user. */
  userHasRoomFor(job: JobView): boolean {
    const { minimumUserLimitPercent, userLimitFactor } = this.queue;
    const { slotsEach } = job.tasks[this.type];
    const guaranteed = Math.max(this.capacitySlots, slotsEach);
    // A queue that borrows has more to divide among its users.
    const current = Math.max(guaranteed, this.occupied + slotsEach);
    const part = Math.max(current / this.userCount, (current * minimumUserLimitPercent) / 100);
    const limit = Math.min(roundUp(part), wholeSlots(guaranteed * userLimitFactor));
    const held = this.byUser.get(job.user) ?? 0;
    return held === 0 || held + slotsEach <= limit;
  }

  /** The first part of a launch's reason. */
  describe(): string {
    const { queue, occupied, capacitySlots, type } = this;
    const usage = `queue ${queue.name} holds ${occupied} of its ${capacitySlots} ${type} slots`;
    return occupied < capacitySlots ? usage : `${usage}, and borrows an idle one`;
  }
}
