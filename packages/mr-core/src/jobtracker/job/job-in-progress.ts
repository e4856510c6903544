import type { AttemptId, JobId, Priority, Reporter, TaskId, TaskType } from '@howdah/contracts';
import { Signal } from '@howdah/flow';
import type { JobControl } from '../../control-settings.js';
import { taskId, taskOf } from '../../ids.js';
import type { JobStatus } from '../../protocols.js';
import { JobBlacklist } from '../failures/blacklists.js';
import { Retries } from '../failures/retries.js';
import type { CommittedAttempt } from '../job-committer.js';
import type { Tracker } from '../trackers.js';
import type { AttemptInProgress, Verdict } from './attempt-in-progress.js';
import { AttemptLog } from './attempt-log.js';
import { JobCounters } from './job-counters.js';
import { MapCompletions } from './map-completions.js';
import { byType, TASK_TYPES, type Outcome, type Submission } from './submission.js';
import { TaskInProgress } from './task-in-progress.js';
import { TaskSet } from './task-set.js';

/** Versions go on growing across a restart, so that a waiting client hears of the new life. */
const VERSIONS_PER_LIFE = 2 ** 32;

/**
 * One job's state: which tasks wait, which attempts run, and whether it is over. What the end of an
 * attempt does to it is in `endings.ts`.
 *
 * ```text
 * PREP -> RUNNING -> (outcome known, attempts winding down) -> SUCCEEDED | FAILED | KILLED
 * ```
 */
export class JobInProgress {
  /** Its id. */
  readonly id: JobId;
  /** How it wants to be run. */
  readonly settings: JobControl;
  /** Its maps and its reduces. */
  readonly sets: Readonly<Record<TaskType, TaskSet>>;
  /** Its finished maps, in the order in which reduces hear of them. */
  readonly mapCompletions = new MapCompletions();
  /** Its counters. */
  readonly counters: JobCounters;
  /** Its attempts so far. */
  readonly log = new AttemptLog();
  /** The hosts that it avoids. */
  readonly blacklist: JobBlacklist;
  /** Notified whenever anything here changes. */
  readonly changed = new Signal();
  /** How urgent it is now. */
  priority: Priority;
  /** How many attempts it has launched. */
  launchCount = 0;
  /** When a map last finished. */
  lastMapMs = 0;
  /** Known once no more tasks are to start. */
  outcome?: Outcome;
  /** Grows with every change. */
  version: number;

  private state: 'PREP' | 'RUNNING' = 'PREP';
  private last?: JobStatus;

  constructor(
    /** What was submitted. */
    readonly submission: Submission,
    /** The event stream. */
    readonly report: Reporter,
  ) {
    const { id, splits, settings, restarts } = submission;
    this.id = id;
    this.settings = settings;
    this.priority = settings.priority;
    this.counters = new JobCounters(settings.maxCounters);
    this.blacklist = new JobBlacklist(settings.maxTrackerFailures);
    this.version = restarts * VERSIONS_PER_LIFE;
    this.sets = byType((type) => {
      function newTask(_: unknown, n: number): TaskInProgress {
        const split = type === 'map' ? splits[n] : undefined;
        return new TaskInProgress(taskId(id, type, n), type, n, new Retries(settings, type), split);
      }
      return new TaskSet(Array.from({ length: submission[`${type}s`] }, newTask));
    });
  }

  /** Whether it may be given slots. */
  get isRunnable(): boolean {
    return this.state === 'RUNNING' && !this.outcome;
  }

  /** Whether its outcome is known and none of its attempts holds a slot. */
  get isQuiet(): boolean {
    return !!this.outcome && this.sets.map.running.size + this.sets.reduce.running.size === 0;
  }

  /** How many tasks of a type could start now. Reduces would only idle until some maps are done. */
  runnable(type: TaskType): number {
    const { finished, tasks } = this.sets.map;
    const isTooEarly =
      type === 'reduce' && finished < Math.ceil(this.settings.slowStart * tasks.size);
    const { pending, stragglers } = this.sets[type];
    return this.isRunnable && !isTooEarly ? pending.size + stragglers.size : 0;
  }

  /** Its task of that id. */
  task(id: TaskId): TaskInProgress | undefined {
    return this.sets.map.tasks.get(id) ?? this.sets.reduce.tasks.get(id);
  }

  /** Its attempt of that id, if it is running. */
  runningAttempt(id: AttemptId): AttemptInProgress | undefined {
    return [...(this.task(taskOf(id))?.live ?? [])].find(({ attempt }) => attempt === id);
  }

  /** Lets its tasks start. */
  run(reason: string): void {
    this.state = 'RUNNING';
    this.report({ type: 'job.state', job: this.id, state: 'RUNNING', reason });
    this.touch();
  }

  /** Hands a task to a tracker. */
  launch(task: TaskInProgress, tracker: Tracker, nowMs: number, reason: string): AttemptInProgress {
    const { needs, restarts } = this.submission;
    const [{ slots }, sequence] = [needs[task.type], this.launchCount++];
    const started = task.start({ tracker, slots, sequence, startedMs: nowMs }, restarts);
    const { attempt, locality } = started;
    tracker.attempts.set(attempt, started);
    this.sets[task.type].started(started);
    this.counters.launched(started);
    this.log.started(started, reason);
    this.report({ type: 'attempt.assigned', attempt, host: tracker.host, locality, reason });
    this.touch();
    return started;
  }

  /** Has a running attempt killed. The first verdict stands. */
  doom(attempt: AttemptInProgress, verdict: Verdict): void {
    if (attempt.verdict) return;
    attempt.verdict = verdict;
    this.sets[attempt.task.type].stragglers.delete(attempt.task);
    this.report({ type: 'attempt.doomed', attempt: attempt.attempt, reason: verdict.reason });
    attempt.tracker.ring();
  }

  /** Settles the job's outcome, unless that is done, and dooms its running attempts. */
  decide(outcome: Outcome): void {
    this.outcome ??= outcome;
    for (const type of TASK_TYPES) {
      for (const attempt of this.sets[type].running) {
        this.doom(attempt, { state: 'KILLED', reason: 'Its job has ended.' });
      }
    }
    this.touch();
  }

  /** Ends it, with the status that it has from now on. */
  end(last: JobStatus): void {
    this.last = { ...last, version: this.version + 1 };
    this.touch();
  }

  /** The attempts whose files make up its output. */
  committedAttempts(): CommittedAttempt[] {
    const tasks = TASK_TYPES.flatMap((type) => [...this.sets[type].tasks.values()]);
    return tasks.flatMap(({ winner }) => (winner?.mayCommit ? [winner.report] : []));
  }

  /** The job as its client sees it. */
  status(): JobStatus {
    if (this.last) return this.last;
    const { map, reduce } = this.sets;
    const { name, user, submittedMs, output, maps, reduces } = this.submission;
    return {
      job: this.id,
      name,
      user,
      queue: this.settings.queue,
      priority: this.priority,
      submittedMs,
      output,
      maps,
      reduces,
      state: this.state,
      // A map that was running again when the last reduce finished was no longer needed.
      mapProgress: this.outcome?.state === 'SUCCEEDED' ? 1 : map.progress(),
      reduceProgress: reduces === 0 ? Number(map.isComplete) : reduce.progress(),
      counters: this.counters.values([...map.leaders(), ...reduce.leaders()]),
      failures: [...this.log.failures],
      version: this.version,
    };
  }

  /** Tells whoever waits that something has changed. */
  touch(): void {
    this.version++;
    this.changed.notify();
  }
}
