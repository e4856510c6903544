import type { TaskType } from '@howdah/contracts';
import { fits } from './admission/memory.js';
import type { JobInProgress } from './job/job-in-progress.js';
import type { TaskInProgress } from './job/task-in-progress.js';
import type { Tracker, Trackers } from './trackers.js';

/** Which of a job's tasks of one type may start on one tracker. It is valid for one heartbeat. */
export class TaskCandidates {
  private eligible?: Tracker[];

  constructor(
    private readonly job: JobInProgress,
    private readonly type: TaskType,
    private readonly tracker: Tracker,
    private readonly trackers: Trackers,
  ) {}

  /** The tasks, the best first. Stragglers come last, since a first attempt is more useful. */
  *bestFirst(): Generator<TaskInProgress, void> {
    if (!this.mayRunHere()) return;
    const { pending, stragglers } = this.job.sets[this.type];
    for (const task of pending.bestFor(this.tracker.profile)) if (this.mayRetry(task)) yield task;
    for (const task of stragglers) if (this.maySpeculate(task)) yield task;
  }

  /** Whether {@link bestFirst} has `task`. */
  includes(task: TaskInProgress): boolean {
    const { pending, stragglers } = this.job.sets[this.type];
    if (!this.mayRunHere()) return false;
    return pending.has(task)
      ? this.mayRetry(task)
      : stragglers.has(task) && this.maySpeculate(task);
  }

  private mayRunHere(): boolean {
    const { job, type, tracker } = this;
    if (job.runnable(type) === 0 || !this.isLargeEnough(tracker)) return false;
    return !job.blacklist.has(tracker.host) || this.eligibleTrackers().includes(tracker);
  }

  /** The fault may be the machine's, so a task returns to one only after failing on all others. */
  private mayRetry({ retries: { failedOn } }: TaskInProgress): boolean {
    if (!failedOn.has(this.tracker.host)) return true;
    return this.eligibleTrackers().every(({ host }) => failedOn.has(host));
  }

  private maySpeculate({ running, retries }: TaskInProgress): boolean {
    const isHere = [...running].some(({ tracker }) => tracker === this.tracker);
    return !isHere && !retries.failedOn.has(this.tracker.host);
  }

  private eligibleTrackers(): Tracker[] {
    if (this.eligible) return this.eligible;
    const largeEnough = this.trackers.usable.filter((tracker) => this.isLargeEnough(tracker));
    const avoided = new Set(this.job.blacklist.avoided(largeEnough));
    return (this.eligible = largeEnough.filter((tracker) => !avoided.has(tracker)));
  }

  private isLargeEnough({ profile }: Tracker): boolean {
    return fits(this.job.submission.needs[this.type], this.type, profile);
  }
}
