import type { TaskId } from '@howdah/contracts';
import type { AttemptInProgress, TaskInProgress } from './task-in-progress.js';

/** A job's maps, or its reduces. */
export class TaskSet {
  readonly tasks: ReadonlyMap<TaskId, TaskInProgress>;
  /** The attempts that hold slots, oldest first. */
  readonly running = new Set<AttemptInProgress>();
  /** The tasks whose output has been accepted, and has not been lost since. */
  readonly succeeded = new Set<TaskInProgress>();
  /** The tasks that have failed too often, and that the job can do without. */
  readonly givenUp = new Set<TaskInProgress>();

  constructor(tasks: readonly TaskInProgress[]) {
    this.tasks = new Map(tasks.map((task) => [task.id, task]));
  }

  /** How many tasks have succeeded or been given up. */
  get finished(): number {
    return this.succeeded.size + this.givenUp.size;
  }

  /** Whether every task has succeeded or been given up. */
  get isComplete(): boolean {
    return this.finished === this.tasks.size;
  }

  /** Whether some task is neither finished nor running. */
  get hasWaitingTask(): boolean {
    return this.finished + this.furthestAttempts().length < this.tasks.size;
  }

  /** Whether `task` has succeeded or been given up. */
  hasFinished(task: TaskInProgress): boolean {
    return this.succeeded.has(task) || this.givenUp.has(task);
  }

  /** The mean progress of the tasks, from 0 to 1. */
  progress(): number {
    const underWay = this.furthestAttempts().reduce((sum, { report }) => sum + report.progress, 0);
    return this.tasks.size === 0 ? 1 : (this.finished + underWay) / this.tasks.size;
  }

  /** For each unfinished task that is running, the attempt with the most progress. */
  furthestAttempts(): AttemptInProgress[] {
    const tasks = new Set([...this.running].map(({ task }) => task));
    return [...tasks]
      .filter((task) => !this.hasFinished(task))
      .map(({ running }) =>
        [...running].reduce((a, b) => (b.report.progress > a.report.progress ? b : a)),
      );
  }
}
