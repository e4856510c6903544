import {
  attemptId,
  HowdahError,
  readSettings,
  taskId,
  taskOf,
  type AttemptId,
  type CounterValue,
  type FileSplit,
  type LocalJob,
  type TaskId,
  type TaskSpec,
  type TaskType,
} from '@howdah/contracts';
import { counterGroups, type AttemptFailure } from '@howdah/mr-core';
import { Counters, describeGivingUp, type CommittedAttempt } from '@howdah/mr-core/engine';
import { jobControlSettings } from '@howdah/mr-core/keys';
import type { AttemptResult } from '../protocols.js';

const MAX_FAILURES_LISTED = 100;

/** Is told when a job's attempts change. */
export interface AttemptListener {
  /** Its progress or its failures have changed. */
  changed(): void;
  /** A task has failed too often, last as `attempt`. */
  gaveUp(attempt: AttemptId, diagnostics: string): void;
}

/** What is known of one task. */
interface Task {
  attempts: number;
  failures: number;
  isGivenUp?: boolean;
  progress: number;
}

type Failure = Extract<AttemptResult, { diagnostics: string }>;
type Success = Exclude<AttemptResult, Failure>;

/**
 * The record of a job's attempts. Spark decides which to start and whose output to use, and may run
 * again one that has succeeded. So nothing is added up until Spark names the winners: the attempts whose work it used.
 */
export class Attempts {
  /** The first that failed, in order. */
  readonly failures: AttemptFailure[] = [];

  private readonly tasks = new Map<TaskId, Task>();
  private readonly successes = new Map<AttemptId, Success>();
  private readonly progressSums = { map: 0, reduce: 0 };
  private readonly jobCounters = new Counters();
  private readonly maxFailures: Record<TaskType, number>;

  constructor(
    private readonly job: Pick<LocalJob, 'id' | 'conf' | 'maps' | 'reduces'>,
    private readonly splits: readonly FileSplit[],
    private readonly listener: AttemptListener,
  ) {
    const { mapMaxAttempts: map, reduceMaxAttempts: reduce } = jobControlSettings;
    this.maxFailures = readSettings({ map, reduce }, job.conf);
  }

  /**
   * Names an attempt that Spark has started. Spark's own numbers start again when a stage does.
   * @throws `JOB_FAILED` if its task has been given up.
   */
  begin(type: TaskType, partition: number): TaskSpec {
    const id = taskId(this.job.id, type, partition);
    const task = this.tasks.get(id) ?? { attempts: 0, failures: 0, progress: 0 };
    if (task.isGivenUp) throw new HowdahError('JOB_FAILED', `${id} has been given up.`);
    this.tasks.set(id, task);
    this.count('TOTAL_LAUNCHED', type, 1);
    const common = { job: this.job.id, attempt: attemptId(id, task.attempts++), partition };
    return type === 'map'
      ? { ...common, type, split: this.splits[partition]! }
      : { ...common, type };
  }

  /** Notes how far an attempt is. A task is as far as any of its attempts has been. */
  advance({ type, attempt }: TaskSpec, progress: number): void {
    const task = this.tasks.get(taskOf(attempt))!;
    if (progress <= task.progress) return;
    this.progressSums[type] += progress - task.progress;
    task.progress = progress;
    this.listener.changed();
  }

  /** Notes an attempt's end. One with no `ending` was lost or killed, which is not its task's fault. */
  end(spec: TaskSpec, host: string, elapsedMs: number, ending?: AttemptResult): void {
    this.count('SLOTS_MILLIS', spec.type, Math.round(elapsedMs));
    if (!ending) return;
    if ('diagnostics' in ending) return this.fail(spec, host, ending);
    this.successes.set(spec.attempt, ending);
    this.advance(spec, 1);
  }

  /** How far the tasks of one type are, from 0 to 1. */
  progress(type: TaskType): number {
    // Rounded, since a sum of fractions may fall just short of the whole.
    const share = this.progressSums[type] / Math.max(1, this.job[`${type}s`]);
    return Math.round(1e6 * share) / 1e6;
  }

  /**
   * The job's counters, given the one attempt of each task that won.
   * @throws `INTERNAL` if they are not that; `BAD_RECORD` for too many counters.
   */
  countersOf(winners: readonly AttemptId[]): CounterValue[] {
    const taskCount = this.job.maps + this.job.reduces;
    const finished = new Set(winners.filter((winner) => this.successes.has(winner)).map(taskOf));
    if (winners.length !== taskCount || finished.size !== taskCount) {
      const problem = `Spark named ${winners.length} winning attempts, which finish ${finished.size}`;
      throw new HowdahError('INTERNAL', `${problem} of the job's ${taskCount} tasks.`);
    }
    const { maxCounters } = readSettings(jobControlSettings, this.job.conf);
    const totals = new Counters(maxCounters).addAll(this.jobCounters.values());
    for (const winner of winners) totals.addAll(this.successes.get(winner)!.counters);
    return totals.values();
  }

  /** Those of `winners` that have committed files. */
  withFiles(winners: readonly AttemptId[]): CommittedAttempt[] {
    return winners
      .map((attempt) => ({ attempt, files: this.successes.get(attempt)?.files }))
      .filter(({ files }) => files?.length !== 0);
  }

  /** A map of which the reduces among `winners` have had different output, if there is one. */
  findChangedMap(winners: readonly AttemptId[]): TaskId | undefined {
    const isReduce = (attempt: AttemptId): boolean => attempt.includes('_r_');
    const copied = winners.filter(isReduce).map((reduce) => {
      const attempts = this.successes.get(reduce)?.laterMapAttempts ?? [];
      return new Map(attempts.map((map) => [taskOf(map), map]));
    });
    const repeated = new Set(copied.flatMap((byTask) => [...byTask.keys()]));
    return [...repeated].find((task) => {
      const attempts = copied.map((byTask) => byTask.get(task) ?? attemptId(task, 0));
      return new Set(attempts.map((map) => this.successes.get(map)?.mapOutputChecksum)).size > 1;
    });
  }

  private fail({ type, attempt }: TaskSpec, host: string, failure: Failure): void {
    const { diagnostics, isPermanent } = failure;
    const task = this.tasks.get(taskOf(attempt))!;
    task.failures++;
    if (this.failures.length < MAX_FAILURES_LISTED)
      this.failures.push({ attempt, host, diagnostics });
    this.listener.changed();
    if (task.failures < this.maxFailures[type] && !isPermanent) return;
    task.isGivenUp = true;
    const summary = describeGivingUp(type, task.failures, { attempt, host }, isPermanent);
    this.listener.gaveUp(attempt, `${diagnostics}\n${summary}`);
  }

  private count(name: string, type: TaskType, by: number): void {
    this.jobCounters.get(counterGroups.job, `${name}_${type.toUpperCase()}S`).increment(by);
  }
}
