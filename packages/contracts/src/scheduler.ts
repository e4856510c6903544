import type { NodeLocation } from './environment.js';
import type { AttemptId, JobId, Priority, TaskId, TaskType } from './tasks.js';

/**
 * Decides which tasks run where. It is asked on every heartbeat, does no I/O and reads no clock, so
 * the same heartbeats always bring the same decisions. It may remember earlier heartbeats.
 * Spec: SCHED-1 onwards.
 */
export interface Scheduler {
  /**
   * What to start on the tracker that is asking, and what to preempt anywhere. The view does not
   * change during the call, so the scheduler counts its own launches against the free slots. It is
   * valid only until the call returns.
   */
  assign(view: SchedulerView): readonly Decision[];
  /**
   * Throws to refuse a job at submission. The message goes to the job's user.
   * @param others - The jobs that have been accepted and have not ended.
   */
  checkJobSubmission?(job: JobProfile, others: readonly JobProfile[]): void;
  /** The queues, if the scheduler defines them. The JobTracker takes them for `mapred.queue.names`. */
  readonly queues?: readonly string[];
  /** How it would divide the slots among the running jobs, for the web pages. It changes nothing. */
  shares?(
    jobs: readonly JobProfile[],
    clusterSlots: Readonly<Record<TaskType, number>>,
  ): readonly Share[];
}

/** What a pool or a queue is due. */
export interface Share {
  /** Its name. */
  readonly name: string;
  /** What it is promised, in words. */
  readonly terms: string;
  /** The jobs that draw on it. */
  readonly jobs: readonly JobProfile[];
  /** The slots that it is due now. They need not be whole. */
  readonly slots: Readonly<Record<TaskType, number>>;
}

/** The cluster, as seen at one tracker's heartbeat. */
export interface SchedulerView {
  /** The JobTracker's time. */
  readonly nowMs: number;
  /** The tracker that is asking for work. */
  readonly tracker: TrackerView;
  /** How many trackers are alive and not blacklisted, this one included. */
  readonly trackerCount: number;
  /** The slots of all those trackers together. */
  readonly clusterSlots: Readonly<Record<TaskType, Slots>>;
  /** The running jobs, in the order of submission. */
  readonly jobs: readonly JobView[];
}

/** One TaskTracker. */
export interface TrackerView extends NodeLocation {
  /** Its slots of each type. */
  readonly slots: Readonly<Record<TaskType, Slots>>;
}

/** A count of slots. */
export interface Slots {
  /** How many there are. */
  readonly total: number;
  /** How many no attempt holds. */
  readonly free: number;
}

/** What is known of a job from its submission on. */
export interface JobProfile {
  /** Its id. Ids sort in the order of submission. */
  readonly id: JobId;
  /** Who submitted it. */
  readonly user: string;
  /** The value of `mapred.job.queue.name`. */
  readonly queue: string;
  /** The value of `mapred.job.priority`, unless it has been changed since. */
  readonly priority: Priority;
  /** When it was submitted. */
  readonly submittedMs: number;
  /** Its configuration, where a scheduler finds its own keys, such as a pool's name. */
  readonly conf: Readonly<Record<string, string>>;
  /** Its maps and its reduces. */
  readonly tasks: Readonly<Record<TaskType, TaskCounts>>;
}

/** How far a job is with one type of task. */
export interface TaskCounts {
  /** How many it has. */
  readonly total: number;
  /** How many have succeeded or been given up. It falls when a map's output is lost. */
  readonly finished: number;
  /** How many attempts hold slots now. */
  readonly running: number;
  /**
   * How many could start now on some tracker, stragglers that are due a second attempt included.
   * Reduces count only once enough maps are done.
   */
  readonly runnable: number;
  /** The slots that each attempt takes: more than one for a job that asks for much memory. */
  readonly slotsEach: number;
}

/** A running job. */
export interface JobView extends JobProfile {
  /**
   * The tasks that may start on the asking tracker, each once and the best first: those that have
   * run before, then node-local, rack-local and the rest, and last the stragglers. It is lazy, so
   * take only what is needed.
   */
  candidates(type: TaskType): Iterable<Candidate>;
  /** The attempts that hold slots now, oldest first, but for those that are being killed. */
  runningAttempts(type: TaskType): Iterable<AttemptView>;
}

/** How near a task's input is to a tracker. `anywhere` is for input that has no place. */
export type Locality = 'node-local' | 'rack-local' | 'off-switch' | 'anywhere';

/** A task that may start on the asking tracker. */
export interface Candidate {
  /** Its id. */
  readonly task: TaskId;
  /** How near its input is. */
  readonly locality: Locality;
  /** Whether it is running already, so slowly that a second attempt may finish first. */
  readonly isSpeculative?: boolean;
  /** Whether it has run before and must run again. It is offered first, however far its input is. */
  readonly isRetry?: boolean;
}

/** An attempt that holds slots. */
export interface AttemptView {
  /** Its id. */
  readonly attempt: AttemptId;
  /** Where it runs. */
  readonly host: string;
  /** When it was handed out. */
  readonly startedMs: number;
}

/** One thing that a scheduler wants done. Its `reason` goes into the event stream, for people. */
export type Decision =
  | { readonly action: 'launch'; readonly task: TaskId; readonly reason: string }
  | { readonly action: 'preempt'; readonly attempt: AttemptId; readonly reason: string };

/** What a scheduler's module exports by default. */
export type SchedulerFactory = () => Scheduler | Promise<Scheduler>;
