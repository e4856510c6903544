import type { JobId, Reporter, Scheduler } from '@howdah/contracts';
import { trackerExpiryMs, type TrackerSettings } from '../control-settings.js';
import { jobOf, taskOf } from '../ids.js';
import {
  hasEnded,
  type FetchFailureReport,
  type Heartbeat,
  type HeartbeatResponse,
  type TrackerAction,
  type TrackerProfile,
} from '../protocols.js';
import { tickFor } from '../silence.js';
import { RoomWatch } from './admission/memory.js';
import { Assignment } from './assignment.js';
import { ClusterBlacklist } from './failures/blacklists.js';
import { FetchFailures } from './failures/fetch-failures.js';
import { writeOff } from './failures/lost-trackers.js';
import { findStragglers } from './failures/speculation.js';
import { abandon, loseOutput, update } from './job/endings.js';
import type { JobInProgress } from './job/job-in-progress.js';
import { TASK_TYPES } from './job/submission.js';
import { Tracker, Trackers } from './trackers.js';

const REINIT: HeartbeatResponse = { responseId: 0, actions: [] };

/** The JobTracker's state machine: heartbeats and ticks go in, and orders come out. It does no I/O. */
export class Dispatcher {
  /** The jobs that have not ended, in the order of submission. */
  readonly jobs = new Map<JobId, JobInProgress>();
  /** The live TaskTrackers. */
  readonly trackers = new Trackers();
  /** How often {@link tick} is to be called. */
  readonly tickMs: number;

  private readonly expiryMs: number;
  private readonly assignment: Assignment;
  private readonly blacklist: ClusterBlacklist;
  private readonly fetchFailures = new FetchFailures();
  private readonly room = new RoomWatch();

  constructor(
    scheduler: Scheduler,
    settings: TrackerSettings,
    private readonly report: Reporter,
  ) {
    this.expiryMs = trackerExpiryMs(settings);
    this.tickMs = tickFor(this.expiryMs);
    this.assignment = new Assignment(scheduler, this.jobs, this.trackers);
    this.blacklist = new ClusterBlacklist(settings, report);
  }

  /** Takes in a tracker's news, and answers with its orders. */
  heartbeat(beat: Heartbeat, nowMs: number): HeartbeatResponse {
    const tracker = this.recognise(beat, nowMs);
    if (!tracker) return REINIT;
    tracker.silence.break();
    tracker.lastHeardMs = nowMs;
    // The last response was lost. New orders now would leave its launches counted but never run.
    if (beat.responseId < tracker.lastResponse.responseId) {
      const orders = tracker.lastResponse.actions.length;
      this.report({ type: 'heartbeat.repeated', host: tracker.host, orders });
      return tracker.lastResponse;
    }

    this.takeReports(tracker, beat, nowMs);
    for (const failure of beat.fetchFailures) this.takeFetchFailure(tracker, failure, nowMs);
    const launches = tracker.isBlacklisted ? [] : this.assignment.assign(tracker, nowMs);
    // A scheduler may give only so much at a time, so a tracker that got some asks again.
    if (launches.length > 0) tracker.ring();
    const actions = [...this.standingOrders(tracker, beat), ...launches];
    tracker.lastResponse = { responseId: beat.responseId + 1, actions };
    return tracker.lastResponse;
  }

  /** Does all that only the passing of time brings about. */
  tick(nowMs: number): void {
    for (const tracker of this.trackers.all()) {
      if (!tracker.silence.outlasts(this.tickMs)) continue;
      this.lose(tracker, `it sent no heartbeat for ${this.expiryMs / 1000} s`, nowMs);
    }
    this.reviewTrackers(nowMs);
    for (const job of this.jobs.values()) {
      if (!job.isRunnable) continue;
      this.offerNewWork(job, () => {
        for (const type of TASK_TYPES) {
          job.sets[type].wake(nowMs);
          findStragglers(job, type, nowMs);
        }
      });
      this.room.check(job, this.trackers, this.tickMs);
    }
  }

  /** Forgets a job that has ended. Its files on the trackers go with their next heartbeats. */
  retire(job: JobInProgress, nowMs: number): void {
    this.jobs.delete(job.id);
    if (job.outcome?.state === 'SUCCEEDED') {
      for (const tracker of job.blacklist.barred(this.trackers.usable))
        this.blacklist.blame(tracker, nowMs);
      this.reviewTrackers(nowMs);
    }
    this.trackers.ringAll();
  }

  /** The tracker that sent `beat`, unless it must start afresh: what it holds has been written off. */
  private recognise(
    { tracker: profile, responseId }: Heartbeat,
    nowMs: number,
  ): Tracker | undefined {
    const known = this.trackers.get(profile.host);
    if (known?.profile.life === profile.life) {
      if (responseId <= known.lastResponse.responseId) return known;
      this.lose(known, 'it answered orders that were never given', nowMs);
    }
    if (responseId > 0) return undefined;
    if (known) this.lose(known, 'it restarted', nowMs);
    return this.join(profile, nowMs);
  }

  private join(profile: TrackerProfile, nowMs: number): Tracker {
    const { host, rack, slots } = profile;
    const tracker = new Tracker(profile, this.expiryMs);
    this.report({
      type: 'tasktracker.joined',
      host,
      rack,
      mapSlots: slots.map,
      reduceSlots: slots.reduce,
    });
    this.trackers.add(tracker);
    this.reviewTrackers(nowMs);
    return tracker;
  }

  private lose(tracker: Tracker, reason: string, nowMs: number): void {
    this.report({ type: 'tasktracker.lost', host: tracker.host, reason });
    this.trackers.remove(tracker);
    this.reviewTrackers(nowMs);
    for (const job of this.jobs.values()) writeOff(job, tracker, reason, nowMs);
    this.trackers.ringAll();
  }

  private reviewTrackers(nowMs: number): void {
    this.blacklist.review(this.trackers.all(), nowMs);
    this.trackers.recount();
  }

  /** A heartbeat is a receipt for every earlier launch, so it must speak of each of them. */
  private takeReports(tracker: Tracker, beat: Heartbeat, nowMs: number): void {
    const reports = new Map(beat.attempts.map((report) => [report.attempt, report]));
    for (const [id, attempt] of tracker.attempts) {
      const job = this.jobs.get(jobOf(id))!;
      const report = reports.get(id);
      this.offerNewWork(job, () => {
        if (report) update(job, attempt, report, nowMs);
        else abandon(job, attempt, 'Its TaskTracker does not know of it.', nowMs);
      });
    }
  }

  private takeFetchFailure(tracker: Tracker, failure: FetchFailureReport, nowMs: number): void {
    const job = this.jobs.get(jobOf(failure.reduce));
    const reduce = tracker.attempts.get(failure.reduce);
    const map = job?.task(taskOf(failure.map))?.winner;
    if (!job || !reduce || reduce.verdict || map?.attempt !== failure.map) return;
    if (!job.sets.map.succeeded.has(map.task)) return;
    this.report({
      type: 'shuffle.failed',
      attempt: failure.reduce,
      from: failure.map,
      reason: failure.reason,
    });
    // If the map's tracker is alive, its next heartbeat shows that.
    map.tracker.ring();
    const finding = this.fetchFailures.judge(reduce, map, failure.reason, nowMs);
    if (finding?.culprit === reduce) job.doom(reduce, finding);
    else if (finding) this.offerNewWork(job, () => loseOutput(job, map, finding, nowMs));
  }

  /** Changes a job, and rings the trackers if it then has more to run. */
  private offerNewWork(job: JobInProgress, change: () => void): void {
    const runnable = (): number[] => TASK_TYPES.map((type) => job.runnable(type));
    const before = runnable();
    change();
    if (runnable().some((count, i) => count > before[i]!)) this.trackers.ringAll();
  }

  /** Orders that follow from how things stand. They are repeated until they have been obeyed. */
  private *standingOrders(tracker: Tracker, beat: Heartbeat): Generator<TrackerAction, void> {
    for (const report of beat.attempts) {
      if (hasEnded(report)) continue;
      const { attempt } = report;
      const known = tracker.attempts.get(attempt);
      if (!known || known.verdict) yield { kind: 'KILL_TASK', attempt };
      else if (known.mayCommit) yield { kind: 'COMMIT_TASK', attempt };
    }
    for (const job of beat.jobs) if (!this.jobs.has(job)) yield { kind: 'KILL_JOB', job };
  }
}
