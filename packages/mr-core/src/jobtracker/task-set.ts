import type { TaskId } from '@howdah/contracts';
import { PendingTasks } from './pending-tasks.js';
import type { AttemptInProgress, TaskInProgress } from './task-in-progress.js';

/** A job's maps, or its reduces. */
export class TaskSet {
  /** Those that wait for a slot. */
  readonly pending = new PendingTasks();
  /** The attempts that hold slots, oldest first. */
  readonly running = new Set<AttemptInProgress>();
  /** The attempt that succeeded, for each task that has one. */
  readonly winners = new Map<TaskInProgress, AttemptInProgress>();
  /** Every task, by id. */
  readonly tasks: ReadonlyMap<TaskId, TaskInProgress>;

  constructor(tasks: readonly TaskInProgress[]) {
    this.tasks = new Map(tasks.map((task) => [task.id, task]));
    for (const task of tasks) this.pending.add(task);
  }

  /** Whether every task has succeeded. */
  get isComplete(): boolean {
    return this.winners.size === this.tasks.size;
  }

  /** The mean progress of the tasks, from 0 to 1. */
  progress(): number {
    const underWay = this.leaders().reduce((sum, { report }) => sum + report.progress, 0);
    return this.tasks.size === 0 ? 1 : (this.winners.size + underWay) / this.tasks.size;
  }

  /** For each unfinished task that is running, its attempt that is furthest on. */
  leaders(): AttemptInProgress[] {
    const tasks = new Set([...this.running].map(({ task }) => task));
    return [...tasks]
      .filter((task) => !this.winners.has(task))
      .map(({ live }) =>
        [...live].reduce((a, b) => (b.report.progress > a.report.progress ? b : a)),
      );
  }
}
