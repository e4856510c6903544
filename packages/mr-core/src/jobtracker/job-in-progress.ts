import {
  messageOf,
  type JobId,
  type JobState,
  type MapCompletion,
  type QualifiedPath,
  type Reporter,
  type TaskId,
  type TaskType,
} from '@howdah/contracts';
import { Signal } from '@howdah/rpc';
import { taskId } from '../ids.js';
import type { JobDescription, LocatedSplit } from '../job-files.js';
import {
  hasEnded,
  type AttemptFailure,
  type AttemptReport,
  type Heartbeat,
  type JobStatus,
} from '../protocols.js';
import { readJobControl, type JobControl } from '../control-settings.js';
import { JobCounters } from './job-counters.js';
import { TaskInProgress, type AttemptInProgress } from './task-in-progress.js';
import { TaskSet } from './task-set.js';

const MAX_LISTED_FAILURES = 20;

/** A job as it was submitted. */
export interface Submission extends JobDescription {
  /** Its id. */
  readonly id: JobId;
  /** Who submitted it. */
  readonly user: string;
  /** When. */
  readonly submittedMs: number;
  /** Where its files are. */
  readonly jobDir: QualifiedPath;
}

/** How a job ends, and why. */
export interface Outcome {
  /** Its last state. */
  readonly state: 'SUCCEEDED' | 'FAILED' | 'KILLED';
  /** For its user. */
  readonly reason: string;
  /** The task that failed the job. */
  readonly failedTask?: TaskId;
}

/**
 * One job's state machine: which tasks wait, which attempts run, and when it is over.
 *
 * ```text
 * PREP -> RUNNING -> (outcome known, attempts winding down) -> SUCCEEDED | FAILED | KILLED
 * ```
 */
export class JobInProgress {
  /** Its settings. */
  readonly settings: JobControl;
  /** Its maps and its reduces. */
  readonly sets: Readonly<Record<TaskType, TaskSet>>;
  /** Its finished maps, in the order in which reduces hear of them. */
  readonly mapCompletions: MapCompletion[] = [];
  /** Notified whenever anything here changes. */
  readonly changed = new Signal();
  /** Where it is in its life. */
  state: JobState = 'PREP';
  /** Known once no more tasks are to start. */
  outcome?: Outcome;
  /** Grows with every change. */
  version = 0;

  private readonly counters = new JobCounters();
  private readonly failures: AttemptFailure[] = [];

  constructor(
    /** What was submitted. */
    readonly submission: Submission,
    splits: readonly LocatedSplit[],
    private readonly report: Reporter,
  ) {
    const { id, conf, reduces } = submission;
    const newTask = (type: TaskType, partition: number, split?: LocatedSplit): TaskInProgress =>
      new TaskInProgress(taskId(id, type, partition), type, partition, split);
    this.settings = readJobControl(conf);
    this.sets = {
      map: new TaskSet(splits.map((split, partition) => newTask('map', partition, split))),
      reduce: new TaskSet(
        Array.from({ length: reduces }, (_, partition) => newTask('reduce', partition)),
      ),
    };
  }

  /** Whether it may be given slots. */
  get isRunnable(): boolean {
    return this.state === 'RUNNING' && !this.outcome;
  }

  /** Whether its outcome is known and none of its attempts can still write. */
  get isQuiet(): boolean {
    return !!this.outcome && this.sets.map.running.size + this.sets.reduce.running.size === 0;
  }

  /** How many tasks of a type could start now. Reduces would only idle until some maps are done. */
  runnable(type: TaskType): number {
    const { winners, tasks } = this.sets.map;
    const isTooEarly =
      type === 'reduce' && winners.size < Math.ceil(this.settings.slowStart * tasks.size);
    return this.isRunnable && !isTooEarly ? this.sets[type].pending.size : 0;
  }

  /** Its task of that id. */
  task(id: TaskId): TaskInProgress | undefined {
    return this.sets.map.tasks.get(id) ?? this.sets.reduce.tasks.get(id);
  }

  /** Hands a pending task to a tracker. */
  launch(
    task: TaskInProgress,
    tracker: Heartbeat['tracker'],
    nowMs: number,
    reason: string,
  ): AttemptInProgress {
    const attempt = task.start(tracker.host, tracker.address, nowMs);
    const locality = task.localityTo(tracker);
    this.sets[task.type].pending.delete(task);
    this.sets[task.type].running.add(attempt);
    this.counters.launched(task.type, locality);
    this.report({
      type: 'attempt.assigned',
      attempt: attempt.attempt,
      host: tracker.host,
      locality,
      reason,
    });
    this.touch();
    return attempt;
  }

  /** Takes in what a tracker says of a running attempt. */
  update(attempt: AttemptInProgress, report: AttemptReport, nowMs: number): void {
    attempt.report = report;
    if (report.state === 'COMMIT_PENDING' && attempt.task.grantCommit(attempt)) {
      this.report({ type: 'attempt.commit-granted', attempt: attempt.attempt });
    }
    if (hasEnded(report)) this.end(attempt, nowMs);
    this.touch();
  }

  /** Settles the job's outcome, unless that is done, and dooms its running attempts. */
  decide(outcome: Outcome): void {
    this.outcome ??= outcome;
    for (const { running } of Object.values(this.sets)) {
      for (const attempt of running) attempt.isDoomed = true;
    }
    this.touch();
  }

  /** Moves to the next state. */
  enter(state: JobState, reason: string): void {
    this.state = state;
    if (state !== 'PREP' && state !== 'RUNNING') this.outcome = { ...this.outcome, state, reason };
    this.report({ type: 'job.state', job: this.submission.id, state, reason });
    this.touch();
  }

  /** The tasks that have files waiting to be published. */
  committedTasks(): TaskId[] {
    const tasks = Object.values(this.sets).flatMap(({ winners }) => [...winners.keys()]);
    return tasks.filter(({ committer }) => committer).map(({ id }) => id);
  }

  /** The job as its client sees it. */
  status(): JobStatus {
    const { map, reduce } = this.sets;
    const hasGoneWrong = this.state === 'FAILED' || this.state === 'KILLED';
    return {
      job: this.submission.id,
      name: this.submission.name,
      state: this.state,
      mapProgress: map.progress(),
      reduceProgress: reduce.tasks.size === 0 ? Number(map.isComplete) : reduce.progress(),
      counters: this.counters.values([...map.leaders(), ...reduce.leaders()]),
      failures: [...this.failures],
      diagnostics: hasGoneWrong ? this.outcome?.reason : undefined,
      failedTask: this.outcome?.failedTask,
      version: this.version,
    };
  }

  private end(attempt: AttemptInProgress, nowMs: number): void {
    const { task, report } = attempt;
    const { state, diagnostics } = report;
    task.end(attempt);
    this.sets[task.type].running.delete(attempt);
    this.counters.ended(attempt, nowMs);
    this.report({ type: 'attempt.ended', attempt: attempt.attempt, state, diagnostics });
    if (this.outcome) return;
    if (state === 'SUCCEEDED') return this.succeed(attempt);
    if (state === 'FAILED') this.fail(attempt, diagnostics ?? '');
    this.sets[task.type].pending.add(task);
  }

  private succeed(attempt: AttemptInProgress): void {
    const { task, address } = attempt;
    this.sets[task.type].winners.set(task, attempt);
    if (task.type === 'map')
      this.mapCompletions.push({ attempt: attempt.attempt, map: task.partition, address });
    try {
      this.counters.won(attempt);
    } catch (error) {
      this.decide({ state: 'FAILED', reason: messageOf(error) });
    }
    if (this.sets.map.isComplete && this.sets.reduce.isComplete) {
      this.decide({ state: 'SUCCEEDED', reason: 'every task has succeeded' });
    }
  }

  private fail({ attempt, task, host }: AttemptInProgress, diagnostics: string): void {
    if (this.failures.length < MAX_LISTED_FAILURES)
      this.failures.push({ attempt, host, diagnostics });
    const { mapMaxAttempts, reduceMaxAttempts } = this.settings;
    if (task.failures < (task.type === 'map' ? mapMaxAttempts : reduceMaxAttempts)) return;
    this.counters.gaveUp(task.type);
    const times = task.failures === 1 ? 'once' : `${task.failures} times`;
    const reason = `a ${task.type} task failed ${times}, last as ${attempt} on ${host}.\n${diagnostics}`;
    this.decide({ state: 'FAILED', reason, failedTask: task.id });
  }

  private touch(): void {
    this.version++;
    this.changed.notify();
  }
}
