import type { TaskType } from '@howdah/contracts';
import { fits } from './admission/memory.js';
import type { JobInProgress } from './job/job-in-progress.js';
import type { TaskInProgress } from './job/task-in-progress.js';
import type { Tracker, Trackers } from './trackers.js';

/** Which of a job's tasks of one type may start on one tracker. It holds for one heartbeat. */
export class Placement {
  private welcome?: Tracker[];

  constructor(
    private readonly job: JobInProgress,
    private readonly type: TaskType,
    private readonly tracker: Tracker,
    private readonly trackers: Trackers,
  ) {}

  /** Those tasks, the best first. Stragglers come last: a first attempt is worth more. */
  *candidates(): Generator<TaskInProgress, void> {
    if (!this.isOpen()) return;
    const { pending, stragglers } = this.job.sets[this.type];
    for (const task of pending.bestFor(this.tracker.profile)) if (this.mayRetry(task)) yield task;
    for (const task of stragglers) if (this.mayRace(task)) yield task;
  }

  /** Whether `task` is one of them. */
  allows(task: TaskInProgress): boolean {
    const { pending, stragglers } = this.job.sets[this.type];
    if (!this.isOpen()) return false;
    return pending.has(task) ? this.mayRetry(task) : stragglers.has(task) && this.mayRace(task);
  }

  private isOpen(): boolean {
    const { job, type, tracker } = this;
    if (job.runnable(type) === 0 || !this.isLargeEnough(tracker)) return false;
    return !job.blacklist.has(tracker.host) || this.welcomeTrackers().includes(tracker);
  }

  /** The fault may be the machine's, so a task returns to one only after failing on all others. */
  private mayRetry({ retries: { failedOn } }: TaskInProgress): boolean {
    if (!failedOn.has(this.tracker.host)) return true;
    return this.welcomeTrackers().every(({ host }) => failedOn.has(host));
  }

  private mayRace({ live, retries }: TaskInProgress): boolean {
    const isHere = [...live].some(({ tracker }) => tracker === this.tracker);
    return !isHere && !retries.failedOn.has(this.tracker.host);
  }

  private welcomeTrackers(): Tracker[] {
    if (this.welcome) return this.welcome;
    const able = this.trackers.usable.filter((tracker) => this.isLargeEnough(tracker));
    const barred = new Set(this.job.blacklist.barred(able));
    return (this.welcome = able.filter((tracker) => !barred.has(tracker)));
  }

  private isLargeEnough({ profile }: Tracker): boolean {
    return fits(this.job.submission.needs[this.type], this.type, profile);
  }
}
