import {
  invariant,
  taskId,
  taskOf,
  type AttemptId,
  type JobId,
  type Priority,
  type Reporter,
  type TaskId,
  type TaskType,
} from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { JobControl } from '../../control-settings.js';
import type { JobStatus } from '../../protocols.js';
import type { CommittedAttempt } from '../job-committer.js';
import type { Tracker } from '../trackers.js';
import { AttemptLog } from './attempt-log.js';
import { JobCounters } from './job-counters.js';
import { MapCompletions } from './map-completions.js';
import { byType, TASK_TYPES, type JobOutcome, type Submission } from './submission.js';
import {
  ATTEMPTS_PER_INCARNATION,
  inputOf,
  TaskInProgress,
  type AttemptInProgress,
  type AttemptOutcome,
} from './task-in-progress.js';
import { TaskSet } from './task-set.js';

/** Versions go on growing across a restart, so that a waiting client sees the new status. */
const VERSIONS_PER_INCARNATION = 2 ** 32;

/**
 * The record of one job: which tasks are finished, which attempts run, and whether it is over. What the end of an
 * attempt does to it is in `transitions.ts`.
 *
 * ```text
 * PREP -> RUNNING -> (outcome known, attempts being killed) -> SUCCEEDED | FAILED | KILLED
 * ```
 */
export class JobInProgress {
  readonly id: JobId;
  readonly settings: JobControl;
  /** Its maps and its reduces. */
  readonly sets: Readonly<Record<TaskType, TaskSet>>;
  /** Its finished maps, in the order in which reduces are told of them. */
  readonly mapCompletions = new MapCompletions();
  readonly counters: JobCounters;
  readonly log = new AttemptLog();
  /** The lost winners of the maps that have finished again, during the answer that is being carried out. */
  readonly replacedMaps: AttemptInProgress[] = [];
  /** The accepted attempts whose output is lost, and of which the coordinator has yet to be told. */
  readonly lostOutputs: { task: TaskId; attempt: AttemptId; isHostAtFault: boolean }[] = [];
  /** The number of each task's first attempt in this incarnation of the JobTracker. */
  readonly firstAttempt: number;
  /** How many maps must be finished before a reduce starts, which would only idle until then. */
  readonly mapsBeforeReduces: number;
  /** Notified whenever anything here changes. */
  readonly changed = new Signal();
  /** It starts as `settings.priority`, and `howdah job -set-priority` changes it. */
  priority: Priority;
  /** The pool that its scheduler put it in, if the scheduler has pools. */
  pool?: string;
  launchCount = 0;
  /** Whether the coordinator has been given the job, and does not know of its end. */
  isCoordinated = false;
  /** Set by {@link decide}. From then on, no task starts. */
  outcome?: JobOutcome;
  /** What it waits for, while the whole cluster is idle. See `StallCheck`. */
  stall?: string;
  /** Grows with every change. A client waits for a version later than the one that it has seen. */
  version: number;

  private state: 'PREP' | 'RUNNING' = 'PREP';
  private finalStatus?: JobStatus;

  constructor(
    readonly submission: Submission,
    readonly report: Reporter,
  ) {
    const { id, splits, settings, restarts } = submission;
    this.id = id;
    this.settings = settings;
    this.priority = settings.priority;
    this.counters = new JobCounters(settings.maxCounters);
    this.firstAttempt = restarts * ATTEMPTS_PER_INCARNATION;
    this.mapsBeforeReduces = Math.ceil(settings.slowStart * submission.maps);
    this.version = restarts * VERSIONS_PER_INCARNATION;
    this.sets = byType((type) => {
      function newTask(_: unknown, n: number): TaskInProgress {
        const split = type === 'map' ? splits[n] : undefined;
        return new TaskInProgress(taskId(id, type, n), type, n, split);
      }
      return new TaskSet(Array.from({ length: submission[`${type}s`] }, newTask));
    });
  }

  /** Whether enough maps have finished for its reduces to start. */
  get mayStartReduces(): boolean {
    return this.sets.map.finished >= this.mapsBeforeReduces;
  }

  /** Whether it may be given slots. */
  get isRunnable(): boolean {
    return this.state === 'RUNNING' && !this.outcome;
  }

  /** Whether its outcome is known and none of its attempts holds a slot. */
  get isReadyToFinish(): boolean {
    return !!this.outcome && this.sets.map.running.size + this.sets.reduce.running.size === 0;
  }

  /** How many tasks of a type it may succeed without. */
  maxGivenUp(type: TaskType): number {
    return Math.floor(
      (this.settings[`${type}MaxFailuresPercent`] * this.sets[type].tasks.size) / 100,
    );
  }

  task(id: TaskId): TaskInProgress | undefined {
    return this.sets.map.tasks.get(id) ?? this.sets.reduce.tasks.get(id);
  }

  /** The attempts that hold slots: maps, and then reduces. */
  runningAttempts(): AttemptInProgress[] {
    return [...this.sets.map.running, ...this.sets.reduce.running];
  }

  /** The attempt with this id, if it is one of this job's and holds slots. */
  runningAttempt(id: AttemptId): AttemptInProgress | undefined {
    return [...(this.task(taskOf(id))?.running ?? [])].find(({ attempt }) => attempt === id);
  }

  /** Lets its tasks start. */
  run(reason: string): void {
    invariant(this.state === 'PREP', 'a job starts only once');
    this.state = 'RUNNING';
    this.report({ type: 'job.state', job: this.id, state: 'RUNNING', reason });
    this.notifyChanged();
  }

  /** Starts a new attempt of `task` on `tracker`. `reason` is the coordinator's. */
  launch(task: TaskInProgress, tracker: Tracker, nowMs: number, reason: string): AttemptInProgress {
    invariant(this.isCoordinated, 'only the coordinator launches attempts');
    const { slots } = this.submission.needs[task.type];
    const sequence = this.launchCount++;
    const started = task.start({ tracker, slots, sequence, startedMs: nowMs }, this.firstAttempt);
    const { attempt, locality } = started;
    tracker.takeSlots(attempt, task.type, slots);
    this.sets[task.type].running.add(started);
    this.counters.launched(started);
    this.log.started(started, reason);
    const { host } = tracker;
    const input = task.split && { input: inputOf(task.split) };
    this.report({ type: 'attempt.assigned', attempt, host, locality, reason, ...input });
    this.notifyChanged();
    return started;
  }

  /**
   * Has a running attempt killed, by a `KILL_TASK` in the response to its tracker's next heartbeat.
   * If it is marked twice, the first outcome is kept.
   */
  markForKill(attempt: AttemptInProgress, outcome: AttemptOutcome): void {
    invariant(attempt.task.running.has(attempt), 'only a running attempt is marked for kill');
    if (attempt.markedOutcome) return;
    attempt.markedOutcome = outcome;
    this.report({ type: 'attempt.doomed', attempt: attempt.attempt, reason: outcome.reason });
    attempt.tracker.requestHeartbeat();
  }

  /** Sets the job's outcome, unless it has one, and marks its running attempts for kill. */
  decide(outcome: JobOutcome): void {
    if (!this.outcome) {
      this.outcome = outcome;
      const { state, reason } = outcome;
      this.report({ type: 'job.decided', job: this.id, state, reason });
    }
    for (const attempt of this.runningAttempts()) {
      this.markForKill(attempt, { state: 'KILLED', reason: 'Its job has ended.' });
    }
    this.notifyChanged();
  }

  /** Sets the status that it has from now on. Call it once its output is committed or removed. */
  end(status: JobStatus): void {
    this.finalStatus = { ...status, version: this.version + 1 };
    this.notifyChanged();
  }

  /** The attempts whose files make up its output. */
  committedAttempts(): CommittedAttempt[] {
    const tasks = TASK_TYPES.flatMap((type) => [...this.sets[type].tasks.values()]);
    return tasks.flatMap(({ winner }) => (winner?.mayCommit ? [winner.report] : []));
  }

  /** The job as its client sees it. */
  status(): JobStatus {
    if (this.finalStatus) return this.finalStatus;
    const { map, reduce } = this.sets;
    const { name, user, submittedMs, output, maps, reduces } = this.submission;
    return {
      job: this.id,
      name,
      user,
      queue: this.settings.queue,
      ...(this.pool !== undefined && { pool: this.pool }),
      priority: this.priority,
      submittedMs,
      output,
      maps,
      reduces,
      state: this.state,
      // A map that was running again when the last reduce finished was no longer needed.
      mapProgress: this.outcome?.state === 'SUCCEEDED' ? 1 : map.progress(),
      reduceProgress: reduces === 0 ? Number(map.isComplete) : reduce.progress(),
      counters: this.counters.values([...map.furthestAttempts(), ...reduce.furthestAttempts()]),
      failures: [...this.log.failures],
      ...(this.stall && this.isRunnable && { diagnostics: this.stall }),
      version: this.version,
    };
  }

  /** Wakes the clients and reduces that wait for a change. */
  notifyChanged(): void {
    this.version++;
    this.changed.notify();
  }
}
