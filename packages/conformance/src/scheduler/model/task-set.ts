import type { AttemptView, TaskType } from '@howdah/contracts';
import type { ModelJob } from './job.js';

/** One task of a {@link ModelJob}. */
export interface ModelTask {
  readonly id: string;
  readonly job: ModelJob;
  readonly type: TaskType;
  /** Its number, from 0. */
  readonly index: number;
  attemptCount: number;
  /** The node of each attempt that has failed. */
  failedOn: readonly number[];
  /** Whether it has succeeded or been given up. */
  isFinished: boolean;
  /** The node on which it succeeded. */
  outputOn?: number;
}

/** An attempt that holds slots. Its own times count from the start of the cluster. */
export interface ModelAttempt extends AttemptView {
  readonly task: ModelTask;
  readonly node: number;
  /** When its work will be done. */
  readonly doneMs: number;
  /** Once it is being killed: when it will have stopped. It holds its slots until then. */
  stoppedMs?: number;
}

const NOWHERE: readonly number[] = [];

/** A job's maps, or its reduces. No step here takes longer for a large job. */
export class ModelTaskSet {
  readonly tasks: readonly ModelTask[];
  /** The attempts that hold slots, oldest first. */
  readonly running = new Set<ModelAttempt>();
  /** The tasks that have run before, and wait for a slot. */
  readonly retries = new Set<ModelTask>();
  /** The tasks that have failed, each with the time until which it is not offered. */
  readonly backoffs = new Map<ModelTask, number>();
  /** How many tasks have succeeded or been given up. */
  finished = 0;
  private readonly prefix: string;
  private startedCount = 0;
  /** Every task before this index has had an attempt. */
  private firstNew = 0;

  constructor(
    job: ModelJob,
    type: TaskType,
    length: number,
    readonly slotsEach: number,
  ) {
    this.prefix = `task${job.id.slice('job'.length)}_${type[0]}_`;
    this.tasks = Array.from({ length }, (_, index) => {
      const id = this.prefix + String(index).padStart(6, '0');
      return { id, job, type, index, attemptCount: 0, failedOn: NOWHERE, isFinished: false };
    });
  }

  /** How many tasks wait for a slot. */
  get pendingCount(): number {
    return this.tasks.length - this.startedCount + this.retries.size;
  }

  /** Whether every task has finished. */
  get isComplete(): boolean {
    return this.finished === this.tasks.length;
  }

  /** The task with this id, if it is one of these. */
  find(id: string): ModelTask | undefined {
    const task = id.startsWith(this.prefix) ? this.tasks[Number(id.slice(-6))] : undefined;
    return task?.id === id ? task : undefined;
  }

  /** The tasks that have had no attempt. */
  *newTasks(): Generator<ModelTask> {
    for (let index = this.firstNew; index < this.tasks.length; index++) {
      if (this.tasks[index]!.attemptCount === 0) yield this.tasks[index]!;
    }
  }

  /** The attempts of one task that hold slots. */
  attemptsOf(task: ModelTask): ModelAttempt[] {
    return [...this.running].filter((attempt) => attempt.task === task);
  }

  /** Records that an attempt holds slots. */
  start(attempt: ModelAttempt): void {
    if (attempt.task.attemptCount++ === 0) this.startedCount++;
    while (this.tasks[this.firstNew]?.attemptCount) this.firstNew++;
    this.retries.delete(attempt.task);
    this.running.add(attempt);
  }

  /** Records that a task has succeeded on a node, or without one that it is given up. */
  finish(task: ModelTask, node?: number): void {
    task.isFinished = true;
    task.outputOn = node;
    this.finished++;
  }

  /** Makes a task pending again, from `untilMs` on if that is given, unless it is finished or running. */
  requeue(task: ModelTask, untilMs?: number): void {
    if (task.isFinished || this.attemptsOf(task).length > 0) return;
    if (untilMs === undefined) this.retries.add(task);
    else this.backoffs.set(task, untilMs);
  }

  /** Makes the tasks whose backoff is over pending again. */
  endBackoffs(elapsedMs: number): void {
    for (const [task, untilMs] of this.backoffs) {
      if (untilMs <= elapsedMs && this.backoffs.delete(task)) this.retries.add(task);
    }
  }

  /** Makes the tasks that succeeded on a node pending again. */
  loseOutputs(node: number): void {
    for (const task of this.tasks.filter(({ outputOn }) => outputOn === node)) {
      task.isFinished = false;
      task.outputOn = undefined;
      this.finished--;
      this.requeue(task);
    }
  }
}
