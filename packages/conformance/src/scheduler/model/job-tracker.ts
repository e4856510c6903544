import {
  hasCode,
  jobId,
  messageOf,
  type Decision,
  type Scheduler,
  type Share,
} from '@howdah/contracts';
import { Violation } from '../../expect.js';
import { endAttempt, killAttempt, reportOn, startAttempt } from './attempts.js';
import { ModelJob, TASK_TYPES, type ModelAttempt } from './job.js';
import type { JobDescription } from './job-description.js';
import { Offer, totalSlots } from './offer.js';
import { checkDecisions, type Launch, type Rule } from './rules.js';
import { ModelTrackers, type ClusterSize, type ModelTracker } from './trackers.js';

/** The usual time between an idle tracker's heartbeats. */
export const HEARTBEAT_MS = 300;
/** A real JobTracker's clock is far from 0. */
const START_MS = Date.UTC(2026, 0, 1);
/** What SCHED-5 means by a small job, and beside how many others it must be accepted. */
const SMALL = { tasks: 20, otherJobs: 50 };

/** A cluster, as it starts. */
export interface ModelCluster extends ClusterSize {
  /** The JobTracker's time. */
  readonly startMs?: number;
  /** The number in the first job's id: 1 by default. */
  readonly firstJob?: number;
  /** The time between an idle tracker's heartbeats, if that is not the usual one. */
  readonly heartbeatMs?: number;
}

/** One heartbeat: what the scheduler decided, and which decisions were valid. */
export interface HeartbeatRecord {
  /** Starts a sentence: "At 0.3 s, on the heartbeat of node2,". */
  readonly when: string;
  /** Since the cluster started. */
  readonly elapsedMs: number;
  /** How many candidates the scheduler took from their lists. */
  readonly candidatesRead: number;
  readonly decisions: readonly Decision[];
  readonly launched: readonly Launch[];
  readonly preempted: readonly ModelAttempt[];
}

/** Just enough of a JobTracker to drive a scheduler: jobs, slots, heartbeats and a clock. */
export class ModelJobTracker {
  /** The jobs that have been accepted, until they are over and hold no slots. */
  readonly jobs = new Set<ModelJob>();
  readonly trackers: ModelTrackers;
  /** Every heartbeat so far at which the scheduler decided something. */
  readonly heartbeats: HeartbeatRecord[] = [];
  /** The first violation of each rule. A decision that breaks one is not carried out. */
  readonly violations = new Map<Rule, string>();
  /** Since the cluster started. */
  elapsedMs = 0;
  /** The JobTracker's time when the cluster started. It changes if the clock is set. */
  startMs: number;
  /** The time between an idle tracker's heartbeats. */
  readonly heartbeatMs: number;
  /** How many attempts have succeeded or failed by themselves. */
  endedCount = 0;
  /** How many heartbeats, jobs and candidates the scheduler has been given, all added up. */
  workCount = 0;
  /** Called before each call of `assign`. */
  beforeAssign?: () => void;
  private readonly idPrefix: string;
  private nextNumber: number;

  constructor(
    private readonly scheduler: Scheduler,
    cluster: ModelCluster,
  ) {
    this.trackers = new ModelTrackers(cluster);
    this.startMs = cluster.startMs ?? START_MS;
    this.heartbeatMs = cluster.heartbeatMs ?? HEARTBEAT_MS;
    this.idPrefix = jobId(this.startMs, 0).slice(0, -4);
    this.nextNumber = cluster.firstJob ?? 1;
  }

  /** Submits a job as a user would. The result is `undefined` if the scheduler refuses it. */
  offer(description: JobDescription): ModelJob | undefined {
    const { queues } = this.scheduler;
    const { queue = 'default' } = description;
    // A JobTracker has only the scheduler's queues, if that defines any.
    if (queues && !queues.includes(queue)) {
      if (queue === 'default') this.note('acceptance', 'Its `queues` do not include `default`.');
      description = { ...description, queue: queues[queue.length % queues.length] };
    }
    const job = this.newJob(description);
    if (this.check(job) !== undefined) return undefined;
    this.jobs.add(job);
    return job;
  }

  /** Starts a job, even if the scheduler would refuse it. */
  submit(description: JobDescription): ModelJob {
    const job = this.newJob(description);
    this.check(job);
    this.jobs.add(job);
    return job;
  }

  /** Submits a job that, if it is accepted, ends before any other call sees it. */
  offerAndWithdraw(description: JobDescription): void {
    this.check(this.newJob(description));
  }

  /** Why the scheduler would refuse a job, if it would. */
  refusalOf(description: JobDescription): string | undefined {
    return this.askToAccept(this.newJob(description));
  }

  /** What the scheduler's `shares` gives now, if it has that method. */
  shares(): readonly Share[] | undefined {
    const usable = this.trackers.usable();
    const slots = { map: totalSlots(usable, 'map'), reduce: totalSlots(usable, 'reduce') };
    const jobs = this.jobsInView().map((job) => job.profile());
    try {
      return this.scheduler.shares?.(jobs, slots);
    } catch (cause) {
      throw violationOf(`At ${this.elapsedMs / 1000} s, in \`shares\`,`, cause, 'SCHED-15');
    }
  }

  /** What the scheduler's `poolOf` gives for `job`, if it has that method. */
  poolOf(job: ModelJob): string | undefined {
    try {
      return this.scheduler.poolOf?.(job.profile());
    } catch (cause) {
      throw violationOf(`At ${this.elapsedMs / 1000} s, in \`poolOf\`,`, cause, 'SCHED-22');
    }
  }

  /** Lets time pass. A tracker that is given work asks again at once, as a real one does. */
  run(durationMs: number, isOver = (): boolean => false): void {
    const endMs = this.elapsedMs + durationMs;
    for (; this.elapsedMs < endMs && !isOver(); this.elapsedMs += this.heartbeatMs) {
      for (const node of this.trackers.nodes)
        while (this.heartbeat(node).launched.length > 0 && !isOver());
    }
  }

  /** One tracker reports what has ended, and the scheduler's decisions are carried out. */
  heartbeat(node: number): HeartbeatRecord {
    const { elapsedMs } = this;
    const tracker = this.trackers.get(node);
    const when = `At ${elapsedMs / 1000} s, on the heartbeat of ${tracker.host},`;
    if (tracker.state !== 'silent') this.takeReports(node);
    if (tracker.state === 'working') return this.assign(tracker, when);
    return { when, elapsedMs, candidatesRead: 0, decisions: [], launched: [], preempted: [] };
  }

  /** Kills a job. */
  kill(job: ModelJob): void {
    job.isKilled = true;
    for (const attempt of job.attempts) killAttempt(attempt, this.elapsedMs);
  }

  /** Makes the maps that succeeded on a node pending again, if a reduce needs them. */
  loseOutputs(node: number): void {
    for (const { isOver, sets } of this.jobs) {
      if (!isOver && !sets.reduce.isComplete) sets.map.loseOutputs(node);
    }
  }

  /** Removes a node, with its attempts and its map output. */
  loseNode(node: number): void {
    for (const attempt of this.attemptsOn(node)) endAttempt(attempt);
    this.loseOutputs(node);
    this.trackers.remove(node);
  }

  /** The attempts that hold slots on a node, or on any. */
  attemptsOn(node?: number): ModelAttempt[] {
    const found: ModelAttempt[] = [];
    for (const job of this.jobs) {
      for (const attempt of job.attempts)
        if (attempt.node === (node ?? attempt.node)) found.push(attempt);
    }
    return found;
  }

  private jobsInView(): ModelJob[] {
    return [...this.jobs].filter((job) => !job.isOver && job.readyMs <= this.elapsedMs);
  }

  private takeReports(node: number): void {
    for (const attempt of this.attemptsOn(node)) {
      if (reportOn(attempt, this.elapsedMs)) this.endedCount++;
    }
    for (const job of this.jobs) {
      if (job.attempts.size === 0 && job.isOver) this.jobs.delete(job);
      if (!job.description.backoffMs) continue;
      for (const type of TASK_TYPES) job.sets[type].endBackoffs(this.elapsedMs);
    }
  }

  private assign(tracker: ModelTracker, when: string): HeartbeatRecord {
    const { elapsedMs, trackers } = this;
    const nowMs = this.startMs + elapsedMs;
    const usable = trackers.usable();
    let attempts = this.attemptsOn();
    if (usable.length < trackers.nodes.length)
      attempts = attempts.filter(({ node }) => usable.includes(trackers.get(node)));
    const offer = new Offer(this.jobsInView(), tracker, usable, attempts);
    this.beforeAssign?.();
    let given: readonly Decision[];
    try {
      given = this.scheduler.assign(offer.view(nowMs));
    } catch (cause) {
      // This is how a program's answer of the wrong form is reported.
      throw violationOf(when, cause, hasCode(cause, 'PROTOCOL_ERROR') ? 'SCHED-1' : 'SCHED-13');
    }
    const { candidatesRead } = offer;
    this.workCount += 1 + offer.jobs.length + candidatesRead;
    const { launched, preempted } = checkDecisions(given, offer, (rule, problem) =>
      this.note(rule, `${when} the scheduler ${problem}.`),
    );
    for (const { task } of launched) startAttempt(task, tracker, elapsedMs, nowMs);
    for (const victim of preempted) killAttempt(victim, elapsedMs);
    // Copies, since a scheduler may use its array and its objects again.
    const decisions = Array.isArray(given) ? given.map((one: Decision) => ({ ...one })) : [];
    const beat = { when, elapsedMs, candidatesRead, decisions, launched, preempted };
    if (decisions.length > 0) this.heartbeats.push(beat);
    return beat;
  }

  private newJob(description: JobDescription): ModelJob {
    const { resumed, setUpMs = 0 } = description;
    const submittedMs = this.startMs + this.elapsedMs - (resumed?.ageMs ?? 0);
    const id = resumed
      ? jobId(submittedMs, resumed.number)
      : this.idPrefix + String(this.nextNumber++).padStart(4, '0');
    return new ModelJob(description, id, submittedMs, this.elapsedMs + setUpMs);
  }

  /** Asks the scheduler to accept a job, and notes a refusal that SCHED-5 forbids. */
  private check(job: ModelJob): string | undefined {
    const refusal = this.askToAccept(job);
    const { maps, reduces = 0, queue = 'default', scale = 1 } = job.description;
    const isSmall =
      maps > 0 && scale * (maps + reduces) <= SMALL.tasks && this.jobs.size < SMALL.otherJobs;
    if (refusal !== undefined && isSmall && queue === 'default') {
      const what = `The job ${JSON.stringify(job.description)}, with ${this.jobs.size} others,`;
      this.note('acceptance', `${what} is refused: ${refusal}`);
    }
    return refusal;
  }

  private askToAccept(job: ModelJob): string | undefined {
    const others = job.description.resumed ? [] : this.jobs;
    try {
      this.scheduler.checkJobSubmission?.(
        job.profile(),
        [...others].map((other) => other.profile()),
      );
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }

  private note(rule: Rule, problem: string): void {
    if (!this.violations.has(rule)) this.violations.set(rule, problem);
  }
}

/** An error from the scheduler breaks the clause `breaks`. One from a check around it does not. */
function violationOf(when: string, cause: unknown, breaks: string): Violation {
  if (cause instanceof Violation) return new Violation(`${when} ${cause.message}`);
  const problem = `${when} the scheduler throws: ${messageOf(cause)}`;
  return Object.assign(new Violation(problem, { cause }), { breaks });
}
