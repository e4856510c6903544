import {
  messageOf,
  type Decision,
  type Scheduler,
  type SchedulerView,
  type Slots,
  type TaskType,
  type TrackerView,
} from '@howdah/contracts';
import { Violation } from '../../expect.js';
import { hostOf, ModelJob, rackOf, type JobDescription, type ModelAttempt } from './job.js';
import { checkDecisions, type Launch, type Rule } from './rules.js';

/** The time between an idle tracker's heartbeats. */
export const HEARTBEAT_MS = 300;
/** How long a preempted attempt keeps its slots. */
const STOP_DELAY_MS = 900;
/** A real JobTracker's clock is far from 0. */
const START_MS = Date.UTC(2026, 0, 1);

/** The size of a cluster. */
export interface ClusterSize {
  readonly nodes: number;
  /** Each tracker's slots of each type. */
  readonly slots: number;
  /** Its reduce slots, if they differ. */
  readonly reduceSlots?: number;
}

/** One heartbeat: what the scheduler decided, and which decisions were valid. */
export interface HeartbeatRecord {
  /** Starts a sentence: "At 0.3 s, on the heartbeat of node2,". */
  readonly when: string;
  /** Since the cluster started. */
  readonly elapsedMs: number;
  readonly tracker: TrackerView;
  readonly decisions: readonly Decision[];
  readonly launched: readonly Launch[];
  readonly preempted: readonly ModelAttempt[];
}

/** Just enough of a JobTracker to drive a scheduler: jobs, slots, heartbeats and a clock. */
export class ModelJobTracker {
  /** The running jobs. */
  readonly jobs = new Set<ModelJob>();
  /** Every heartbeat so far. */
  readonly heartbeats: HeartbeatRecord[] = [];
  /** The first violation of each rule. A decision that breaks one is not carried out. */
  readonly violations = new Map<Rule, string>();
  /** The numbers of the live nodes. */
  nodes: number[];
  /** Since the cluster started. */
  elapsedMs = 0;
  private jobCount = 0;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly cluster: ClusterSize,
  ) {
    this.nodes = Array.from({ length: cluster.nodes }, (_, index) => index + 1);
  }

  /** Starts a job, even if the scheduler would refuse it. */
  submit(description: JobDescription): ModelJob {
    const refusal = this.refusalOf(description);
    if (refusal !== undefined) {
      this.note('acceptance', `The job ${JSON.stringify(description)} is refused: ${refusal}`);
    }
    const job = new ModelJob(description, ++this.jobCount, START_MS + this.elapsedMs);
    this.jobs.add(job);
    return job;
  }

  /** Why the scheduler would refuse a job, if it would. */
  refusalOf(description: JobDescription): string | undefined {
    const job = new ModelJob(description, this.jobCount + 1, START_MS + this.elapsedMs);
    const others = [...this.jobs].map((other) => other.profile());
    try {
      this.scheduler.checkJobSubmission?.(job.profile(), others);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Lets time pass. A tracker that is given work asks again at once, as a real one does. */
  run(durationMs: number, isOver = (): boolean => false): void {
    const endMs = this.elapsedMs + durationMs;
    for (; this.elapsedMs < endMs && !isOver(); this.elapsedMs += HEARTBEAT_MS) {
      for (const node of this.nodes) while (this.heartbeat(node).launched.length > 0);
    }
  }

  /** One tracker reports what has ended, and the scheduler's decisions are carried out. */
  heartbeat(node: number): HeartbeatRecord {
    for (const attempt of this.attemptsOn(node)) this.settle(attempt);
    for (const job of this.jobs) if (job.attempts.size === 0 && job.isDone) this.jobs.delete(job);

    const { elapsedMs } = this;
    const when = `At ${elapsedMs / 1000} s, on the heartbeat of ${hostOf(node)},`;
    const tracker = this.trackerView(node);
    const decisions = this.ask(tracker, when);
    const valid = checkDecisions(decisions, tracker, [...this.jobs], (rule, problem) =>
      this.note(rule, `${when} the scheduler ${problem}.`),
    );
    for (const { task } of valid.launched) {
      const attempt = `${task.id.replace('task', 'attempt')}_${task.attemptCount++}`;
      task.job.pending[task.type].delete(task);
      task.job.attempts.add({ attempt, task, host: tracker.host, startedMs: START_MS + elapsedMs });
    }
    for (const victim of valid.preempted) victim.stoppedMs = elapsedMs + STOP_DELAY_MS;
    const beat = { when, elapsedMs, tracker, decisions, ...valid };
    this.heartbeats.push(beat);
    return beat;
  }

  /** Makes the maps that succeeded on a node pending again. */
  loseOutputs(node: number): void {
    for (const job of this.jobs) {
      for (const task of job.tasks.map.filter(({ doneOn }) => doneOn === hostOf(node))) {
        task.doneOn = undefined;
        job.pending.map.add(task);
      }
    }
  }

  /** Removes a node, with its attempts and its map output. */
  loseNode(node: number): void {
    for (const attempt of this.attemptsOn(node)) this.release(attempt);
    this.loseOutputs(node);
    this.nodes = this.nodes.filter((other) => other !== node);
  }

  /** The attempts that hold a node's slots. */
  attemptsOn(node: number): ModelAttempt[] {
    const host = hostOf(node);
    const found: ModelAttempt[] = [];
    for (const job of this.jobs) {
      for (const attempt of job.attempts) if (attempt.host === host) found.push(attempt);
    }
    return found;
  }

  private ask(tracker: TrackerView, when: string): readonly Decision[] {
    const { map, reduce } = tracker.slots;
    const jobs = [...this.jobs].map((job) => job.view(tracker));
    const sum = (type: TaskType): Slots => {
      const total = this.nodes.length * tracker.slots[type].total;
      const held = jobs.map(({ tasks }) => tasks[type].running * tasks[type].slotsEach);
      return { total, free: held.reduce((free, slots) => free - slots, total) };
    };
    const view: SchedulerView = {
      nowMs: START_MS + this.elapsedMs,
      // A copy, so that a scheduler cannot affect `checkDecisions` by changing it.
      tracker: { ...tracker, slots: { map: { ...map }, reduce: { ...reduce } } },
      trackerCount: this.nodes.length,
      clusterSlots: { map: sum('map'), reduce: sum('reduce') },
      jobs,
    };
    try {
      return this.scheduler.assign(view);
    } catch (cause) {
      if (cause instanceof Violation) throw new Violation(`${when} ${cause.message}`);
      throw new Violation(`${when} the scheduler throws: ${messageOf(cause)}`, { cause });
    }
  }

  private trackerView(node: number): TrackerView {
    const attempts = this.attemptsOn(node);
    const slotsOf = (type: TaskType, total: number): Slots => {
      const held = attempts.filter(({ task }) => task.type === type);
      return { total, free: held.reduce((free, { task }) => free - task.job.slotsEach, total) };
    };
    const { slots, reduceSlots = slots } = this.cluster;
    const both = { map: slotsOf('map', slots), reduce: slotsOf('reduce', reduceSlots) };
    return { host: hostOf(node), rack: rackOf(node), slots: both };
  }

  /** Ends an attempt that has finished or stopped. A reduce holds its slots until every map is done. */
  private settle(attempt: ModelAttempt): void {
    const { task, stoppedMs, startedMs, host } = attempt;
    const { taskMs = Infinity, maps } = task.job.description;
    if (stoppedMs === undefined) {
      if (START_MS + this.elapsedMs < startedMs + taskMs) return;
      if (task.type === 'reduce' && task.job.finished('map') < maps) return;
      task.doneOn ??= host;
      task.job.pending[task.type].delete(task);
    } else if (this.elapsedMs < stoppedMs) return;
    this.release(attempt);
  }

  private release(attempt: ModelAttempt): void {
    const { task } = attempt;
    task.job.attempts.delete(attempt);
    const hasOtherAttempt = task.job.running(task.type).some((other) => other.task === task);
    if (!task.doneOn && !hasOtherAttempt) task.job.pending[task.type].add(task);
  }

  private note(rule: Rule, problem: string): void {
    if (!this.violations.has(rule)) this.violations.set(rule, problem);
  }
}
