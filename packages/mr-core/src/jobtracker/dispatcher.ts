import {
  invariant,
  jobOf,
  required,
  taskOf,
  type AttemptId,
  type JobId,
  type Reporter,
  type Scheduler,
} from '@howdah/contracts';
import { trackerExpiryMs, type TrackerSettings } from '../control-settings.js';
import { tickFor } from '../expiry-timer.js';
import {
  hasEnded,
  REINIT_RESPONSE_ID,
  type FetchFailureReport,
  type Heartbeat,
  type HeartbeatResponse,
  type TrackerAction,
  type TrackerProfile,
} from '../protocols.js';
import { MemoryFitCheck } from './admission/memory.js';
import { Assignment } from './assignment.js';
import { ClusterBlacklist } from './failures/blacklists.js';
import { FetchFailures } from './failures/fetch-failures.js';
import { handleLostTracker } from './failures/lost-trackers.js';
import { findStragglers } from './failures/speculation.js';
import type { JobInProgress } from './job/job-in-progress.js';
import { TASK_TYPES } from './job/submission.js';
import type { AttemptInProgress } from './job/task-in-progress.js';
import { abandonAttempt, loseMapOutput, updateAttempt } from './job/transitions.js';
import { Tracker, Trackers } from './trackers.js';

/**
 * The JobTracker's state machine. It does no I/O and reads no clock: the time is an argument, and
 * its decisions are the responses that it returns. `test/transcripts/` shows it step by step.
 *
 * ```text
 * add, start, retire (a job) -->  +------------+
 * heartbeat (a tracker's)    -->  | Dispatcher |  --> LAUNCH_TASK, COMMIT_TASK, KILL_TASK, KILL_JOB
 * tick (the time)            -->  +------------+  --> each job's outcome
 * ```
 */
export class Dispatcher {
  readonly trackers = new Trackers();
  /** How often {@link tick} must be called. */
  readonly tickMs: number;

  private readonly jobsById = new Map<JobId, JobInProgress>();
  private readonly expiryMs: number;
  private readonly assignment: Assignment;
  private readonly blacklist: ClusterBlacklist;
  private readonly fetchFailures = new FetchFailures();
  private readonly memoryFit = new MemoryFitCheck();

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

  /** The jobs that have not been retired, in the order of submission. */
  get jobs(): ReadonlyMap<JobId, JobInProgress> {
    return this.jobsById;
  }

  /** Adds a job that has been accepted. None of its tasks runs before {@link start}. */
  add(job: JobInProgress): void {
    invariant(!this.jobs.has(job.id), 'a job is added only once');
    this.jobsById.set(job.id, job);
  }

  /** Lets a job's tasks run. Call it once the job's output folder exists. */
  start(job: JobInProgress): void {
    if (!job.outcome) job.run('its output folder is ready');
    this.trackers.requestHeartbeats();
  }

  /** Applies a tracker's reports, and returns what the tracker must do next. */
  heartbeat(heartbeat: Heartbeat, nowMs: number): HeartbeatResponse {
    const tracker = this.identify(heartbeat, nowMs);
    if (!tracker) return { responseId: REINIT_RESPONSE_ID, actions: [] };
    tracker.expiry.reset();
    tracker.lastHeartbeatMs = nowMs;
    // The last response was lost. A new one would leave its launches counted, but never run.
    if (heartbeat.responseId < tracker.lastResponse.responseId) {
      const orders = tracker.lastResponse.actions.length;
      this.report({ type: 'heartbeat.repeated', host: tracker.host, orders });
      return tracker.lastResponse;
    }

    this.applyReports(tracker, heartbeat, nowMs);
    for (const failure of heartbeat.fetchFailures) this.applyFetchFailure(tracker, failure, nowMs);
    const launches = tracker.isBlacklisted ? [] : this.assignment.assign(tracker, nowMs);
    // A scheduler may give only a few tasks for each heartbeat, so a tracker that got some asks again.
    if (launches.length > 0) tracker.requestHeartbeat();
    const actions = [...this.killsAndCommits(tracker, heartbeat), ...launches];
    tracker.lastResponse = { responseId: heartbeat.responseId + 1, actions };
    return tracker.lastResponse;
  }

  /** Does what depends on time alone: it expires trackers, ends backoffs and finds stragglers. */
  tick(nowMs: number): void {
    for (const tracker of this.trackers.all()) {
      const hasExpired = tracker.expiry.tick(this.tickMs);
      if (!hasExpired) continue;
      this.removeTracker(tracker, `it sent no heartbeat for ${this.expiryMs / 1000} s`, nowMs);
    }
    this.reviewTrackers(nowMs);
    for (const job of this.jobs.values()) {
      if (!job.isRunnable) continue;
      this.changeJob(job, () => {
        for (const type of TASK_TYPES) {
          job.sets[type].endBackoffs(nowMs);
          findStragglers(job, type, nowMs);
        }
      });
      this.memoryFit.check(job, this.trackers, this.tickMs);
    }
  }

  /** Removes a job that has ended. Each tracker's next heartbeat gets a `KILL_JOB` for it. */
  retire(job: JobInProgress, nowMs: number): void {
    const { state } = required(job.outcome, 'the outcome of a retired job');
    this.jobsById.delete(job.id);
    // Attempts are left only when the JobTracker is stopping, and has not waited for them to end.
    for (const { attempt, tracker } of job.runningAttempts()) tracker.releaseSlots(attempt);
    if (state === 'SUCCEEDED') {
      for (const tracker of job.blacklist.avoided(this.trackers.usable))
        this.blacklist.recordFault(tracker, nowMs);
      this.reviewTrackers(nowMs);
    }
    this.trackers.requestHeartbeats();
  }

  /** The tracker that sent a heartbeat, or `undefined` if it must reinitialize before it joins. */
  private identify(heartbeat: Heartbeat, nowMs: number): Tracker | undefined {
    const { tracker: profile, responseId } = heartbeat;
    const known = this.trackers.get(profile.host);
    const isSameIncarnation = known?.profile.life === profile.life;
    if (known && isSameIncarnation) {
      if (responseId <= known.lastResponse.responseId) return known;
      this.removeTracker(known, 'it acknowledged a response that was never sent', nowMs);
    }
    const isFirstContact = responseId === 0;
    if (!isFirstContact) return undefined;
    if (known) this.removeTracker(known, 'it restarted', nowMs);
    return this.addTracker(profile, nowMs);
  }

  private addTracker(profile: TrackerProfile, nowMs: number): Tracker {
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

  private removeTracker(tracker: Tracker, reason: string, nowMs: number): void {
    this.report({ type: 'tasktracker.lost', host: tracker.host, reason });
    this.trackers.remove(tracker);
    this.reviewTrackers(nowMs);
    for (const job of this.jobs.values()) handleLostTracker(job, tracker, reason, nowMs);
    invariant(tracker.attempts().length === 0, 'no attempt runs on a lost tracker');
    this.trackers.requestHeartbeats();
  }

  private reviewTrackers(nowMs: number): void {
    this.blacklist.review(this.trackers.all(), nowMs);
    this.trackers.recount();
  }

  /** A new heartbeat acknowledges every earlier launch, so it must report each of those attempts. */
  private applyReports(tracker: Tracker, heartbeat: Heartbeat, nowMs: number): void {
    const reports = new Map(heartbeat.attempts.map((report) => [report.attempt, report]));
    for (const id of tracker.attempts()) {
      const job = required(this.jobs.get(jobOf(id)), 'the job of an attempt that holds slots');
      const attempt = required(job.runningAttempt(id), 'an attempt that holds slots');
      const report = reports.get(id);
      this.changeJob(job, () => {
        if (report) updateAttempt(job, attempt, report, nowMs);
        else abandonAttempt(job, attempt, 'Its TaskTracker does not know of it.', nowMs);
      });
    }
  }

  private applyFetchFailure(tracker: Tracker, failure: FetchFailureReport, nowMs: number): void {
    const job = this.jobs.get(jobOf(failure.reduce));
    const reduce = this.attemptOn(tracker, failure.reduce);
    const map = job?.task(taskOf(failure.map))?.winner;
    // The report may be out of date: the reduce may be ending, or the map may be running again.
    if (!job || !reduce || reduce.markedOutcome || map?.attempt !== failure.map) return;
    if (!job.sets.map.succeeded.has(map.task)) return;
    this.report({
      type: 'shuffle.failed',
      attempt: failure.reduce,
      from: failure.map,
      reason: failure.reason,
    });
    // If the map's tracker is alive, its next heartbeat shows that.
    map.tracker.requestHeartbeat();
    const atFault = this.fetchFailures.record(reduce, map, failure.reason, nowMs);
    if (atFault?.attempt === reduce) job.markForKill(reduce, atFault.outcome);
    else if (atFault) this.changeJob(job, () => loseMapOutput(job, map, atFault.outcome, nowMs));
  }

  /** Changes a job. If it then has more tasks to run, every tracker is asked for a heartbeat. */
  private changeJob(job: JobInProgress, change: () => void): void {
    const [maps, reduces] = [job.runnable('map'), job.runnable('reduce')];
    change();
    if (job.runnable('map') > maps || job.runnable('reduce') > reduces)
      this.trackers.requestHeartbeats();
  }

  /** These follow from the state alone, so each response repeats them until they have been done. */
  private *killsAndCommits(tracker: Tracker, heartbeat: Heartbeat): Generator<TrackerAction, void> {
    for (const report of heartbeat.attempts) {
      if (hasEnded(report)) continue;
      const { attempt } = report;
      const known = this.attemptOn(tracker, attempt);
      if (!known || known.markedOutcome) yield { kind: 'KILL_TASK', attempt };
      else if (known.mayCommit) yield { kind: 'COMMIT_TASK', attempt };
    }
    for (const job of heartbeat.jobs) if (!this.jobs.has(job)) yield { kind: 'KILL_JOB', job };
  }

  private attemptOn(tracker: Tracker, id: AttemptId): AttemptInProgress | undefined {
    return tracker.runs(id) ? this.jobs.get(jobOf(id))?.runningAttempt(id) : undefined;
  }
}
