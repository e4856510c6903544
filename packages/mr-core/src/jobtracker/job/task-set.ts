import { invariant, type TaskId } from '@howdah/contracts';
import { PendingTasks } from './pending-tasks.js';
import type { AttemptInProgress, TaskInProgress } from './task-in-progress.js';

/**
 * A job's maps, or its reduces.
 *
 * ```text
 * pending -> running -+-> succeeded --(its output is lost, or outdated)--> pending
 *                     +-> given up
 *                     +-> pending, at once or after a backoff
 * ```
 */
export class TaskSet {
  readonly tasks: ReadonlyMap<TaskId, TaskInProgress>;
  /** The tasks that wait for a slot. */
  readonly pending = new PendingTasks();
  /** The attempts that hold slots, oldest first. */
  readonly running = new Set<AttemptInProgress>();
  /** The tasks that run so slowly that they should get a speculative attempt. */
  readonly stragglers = new Set<TaskInProgress>();
  /** The tasks that need not run again. */
  readonly succeeded = new Set<TaskInProgress>();
  /** The tasks that have failed too often, and that the job can do without. */
  readonly givenUp = new Set<TaskInProgress>();

  /** When each task that failed because the cluster was unavailable may run again. */
  private readonly backoffUntilMs = new Map<TaskInProgress, number>();

  constructor(tasks: readonly TaskInProgress[]) {
    this.tasks = new Map(tasks.map((task) => [task.id, task]));
    for (const task of tasks) this.pending.add(task);
  }

  /** How many tasks have succeeded or been given up. */
  get finished(): number {
    return this.succeeded.size + this.givenUp.size;
  }

  /** Whether every task has succeeded or been given up. */
  get isComplete(): boolean {
    return this.finished === this.tasks.size;
  }

  /** Whether `task` has succeeded or been given up. */
  hasFinished(task: TaskInProgress): boolean {
    return this.succeeded.has(task) || this.givenUp.has(task);
  }

  /** Records that an attempt holds slots. */
  started(attempt: AttemptInProgress): void {
    invariant(
      this.pending.has(attempt.task) || this.stragglers.has(attempt.task),
      'an attempt is launched only for a pending task or a straggler',
    );
    this.pending.delete(attempt.task);
    this.stragglers.delete(attempt.task);
    this.running.add(attempt);
  }

  /** Records that an attempt no longer holds slots. */
  ended(attempt: AttemptInProgress): void {
    attempt.task.running.delete(attempt);
    this.stragglers.delete(attempt.task);
    this.running.delete(attempt);
  }

  /** Records that a task needs no more attempts. */
  finish(task: TaskInProgress, how: 'succeeded' | 'givenUp'): void {
    invariant(!this.hasFinished(task), 'a finished task does not finish again');
    invariant(!this.pending.has(task), 'a task that finishes is not waiting for a slot');
    this[how].add(task);
  }

  /** Makes a task pending again, from `untilMs` on if that is given, unless it is finished or running. */
  requeue(task: TaskInProgress, untilMs?: number): void {
    if (this.hasFinished(task) || task.running.size > 0) return;
    if (untilMs === undefined) this.pending.add(task);
    else this.backoffUntilMs.set(task, untilMs);
  }

  /** Makes the tasks whose backoff is over pending again. */
  endBackoffs(nowMs: number): void {
    for (const [task, untilMs] of this.backoffUntilMs) {
      if (untilMs > nowMs) continue;
      this.backoffUntilMs.delete(task);
      this.pending.add(task);
    }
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
