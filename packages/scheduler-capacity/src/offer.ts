import type {
  Candidate,
  Decision,
  JobId,
  JobView,
  Locality,
  SchedulerView,
  TaskType,
} from '@howdah/contracts';
import type { LocalityWait } from './locality-wait.js';
import type { Reservations } from './reservations.js';
import type { QueueUsage } from './usage.js';

const LOCALITY_REASONS: Readonly<Record<Locality, string>> = {
  'node-local': '; its input is on this node',
  'rack-local': '; its input is on this rack',
  'off-switch': '; its input is on another rack, and it waits no longer',
  anywhere: '',
};

/** The task that should get the next slot. */
interface Choice {
  readonly usage: QueueUsage;
  readonly job: JobView;
  readonly candidate: Candidate;
}

/** How far a job's lazy list of candidates has been read. */
interface Cursor {
  readonly rest: Iterator<Candidate, undefined>;
  best?: Candidate;
}

/** One heartbeat's offer of one type of slot to the queues. */
export class Offer {
  private free: number;
  /** The job that had reserved this tracker. */
  private reservedFor: JobId | undefined;
  /** How many of each job's waiting tasks have a slot: launched now, or reserved elsewhere. */
  private readonly placed: Map<JobId, number>;
  private readonly cursors = new Map<JobId, Cursor>();

  constructor(
    private readonly view: SchedulerView,
    private readonly type: TaskType,
    private readonly usages: readonly QueueUsage[],
    private readonly reservations: Reservations,
    private readonly wait: LocalityWait,
  ) {
    this.free = view.tracker.slots[type].free;
    this.reservedFor = reservations.release(view.tracker.host);
    this.placed = reservations.count(view.nowMs);
    for (const usage of usages) {
      for (const job of usage.jobs) usage.add(job, this.placed.get(job.id) ?? 0);
    }
  }

  /**
   * Assigns the slots, one task at a time.
   * @param maxAfterOffSwitch - How many tasks may follow an off-switch or speculative one.
   */
  launches(maxTasks: number, maxAfterOffSwitch: number): Decision[] {
    const launches: Decision[] = [];
    while (this.free > 0 && launches.length < maxTasks) {
      const choice = this.chooseNext();
      if (!choice) break;
      if (!this.fits(choice.job)) {
        this.reservations.make(this.view.tracker.host, choice.job.id, this.view.nowMs);
        break;
      }
      launches.push(this.launch(choice));
      const { locality, isSpeculative } = choice.candidate;
      if (locality === 'off-switch' || isSpeculative) {
        maxTasks = Math.min(maxTasks, launches.length + maxAfterOffSwitch);
      }
    }
    return launches;
  }

  /**
   * The job that had reserved this tracker; or else the first that can use it, in the least full
   * queue.
   */
  private chooseNext(): Choice | undefined {
    for (const usage of this.usages) {
      const choice = this.firstOf(
        usage,
        usage.jobs.filter(({ id }) => id === this.reservedFor),
      );
      if (choice) return choice;
    }
    for (const usage of this.usages.toSorted(byLoad)) {
      const choice = this.firstOf(usage, usage.jobs);
      if (choice) return choice;
    }
    return undefined;
  }

  /**
   * A job at a limit blocks the jobs behind it. Otherwise their smaller tasks would take all the
   * room.
   */
  private firstOf(usage: QueueUsage, jobs: readonly JobView[]): Choice | undefined {
    const fullUsers = new Set<string>();
    for (const job of jobs) {
      const candidate = fullUsers.has(job.user) ? undefined : this.peek(job);
      if (!candidate) continue;
      const isFullyPlaced = (this.placed.get(job.id) ?? 0) >= job.tasks[this.type].runnable;
      if (isFullyPlaced && !this.fits(job)) continue;
      if (!usage.userHasRoomFor(job)) fullUsers.add(job.user);
      else if (!usage.queueHasRoomFor(job)) return undefined;
      else if (!this.wait.shouldWait(job, candidate, this.view)) return { usage, job, candidate };
    }
    return undefined;
  }

  private launch({ usage, job, candidate }: Choice): Decision {
    const reason =
      job.id === this.reservedFor ? 'these slots were reserved for it' : usage.describe();
    this.reservedFor = undefined;
    this.cursorOf(job).best = undefined;
    this.placed.set(job.id, (this.placed.get(job.id) ?? 0) + 1);
    this.free -= job.tasks[this.type].slotsEach;
    usage.add(job);
    this.wait.noteLaunch(job, candidate);
    return {
      action: 'launch',
      task: candidate.task,
      reason: reason + LOCALITY_REASONS[candidate.locality],
    };
  }

  private fits(job: JobView): boolean {
    return job.tasks[this.type].slotsEach <= this.free;
  }

  /** A job's best task for this tracker that has not been launched. */
  private peek(job: JobView): Candidate | undefined {
    const cursor = this.cursorOf(job);
    return (cursor.best ??= cursor.rest.next().value);
  }

  private cursorOf(job: JobView): Cursor {
    const cursor: Cursor = this.cursors.get(job.id) ?? {
      rest: job.candidates(this.type)[Symbol.iterator](),
    };
    this.cursors.set(job.id, cursor);
    return cursor;
  }
}

/**
 * The least full first. Capacities of 10% and 90% both round to no slot of one, so the larger wins
 * a tie.
 */
function byLoad(a: QueueUsage, b: QueueUsage): number {
  return a.load - b.load || a.occupied - b.occupied || b.queue.capacity - a.queue.capacity;
}
