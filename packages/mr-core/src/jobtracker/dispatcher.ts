import {
  messageOf,
  type AttemptId,
  type Decision,
  type JobId,
  type Reporter,
  type Scheduler,
  type TaskId,
} from '@howdah/contracts';
import { jobOf, taskOf } from '../ids.js';
import {
  hasEnded,
  type AttemptReport,
  type Heartbeat,
  type HeartbeatResponse,
  type LaunchAction,
  type TrackerAction,
} from '../protocols.js';
import type { JobInProgress, Outcome } from './job-in-progress.js';
import { viewOf } from './scheduler-view.js';
import { Trackers, type Tracker } from './trackers.js';

/** The JobTracker's state machine: heartbeats go in, and orders come out. It does no I/O. */
export class Dispatcher {
  /** The jobs that have not ended, in the order of submission. */
  readonly jobs = new Map<JobId, JobInProgress>();
  /** The live TaskTrackers. */
  readonly trackers = new Trackers();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly report: Reporter,
  ) {}

  /** Takes in a tracker's news, and answers with its orders. */
  heartbeat(beat: Heartbeat, nowMs: number): HeartbeatResponse {
    const tracker =
      beat.responseId === 0 ? this.join(beat.tracker, nowMs) : this.trackers.get(beat.tracker.host);
    if (!tracker) return { responseId: 0, actions: [{ kind: 'REINIT_TRACKER' }] };
    // The last response was lost. New orders now would leave its launches counted but never run.
    if (beat.responseId !== tracker.lastResponse.responseId) return tracker.lastResponse;

    for (const report of beat.attempts) this.update(tracker, report, nowMs);
    const launches = this.assign(tracker, nowMs);
    // A scheduler may give only so much at a time, so a tracker that got some asks again.
    if (launches.length > 0) tracker.ring();
    const actions = [...this.standingOrders(tracker, beat), ...launches];
    tracker.lastResponse = { responseId: beat.responseId + 1, actions };
    return tracker.lastResponse;
  }

  /** Settles a job's outcome, and has its running attempts killed. */
  decide(job: JobInProgress, outcome: Outcome): void {
    job.decide(outcome);
    this.trackers.ringAll();
  }

  private join(profile: Heartbeat['tracker'], nowMs: number): Tracker {
    const earlier = this.trackers.get(profile.host);
    if (earlier) {
      for (const { report } of earlier.attempts.values()) {
        this.update(
          earlier,
          { ...report, state: 'KILLED', diagnostics: 'Its TaskTracker restarted.' },
          nowMs,
        );
      }
      this.trackers.remove(earlier);
    }
    const { host, rack, slots } = profile;
    this.report({
      type: 'tasktracker.joined',
      host,
      rack,
      mapSlots: slots.map,
      reduceSlots: slots.reduce,
    });
    return this.trackers.add(profile);
  }

  private update(tracker: Tracker, report: AttemptReport, nowMs: number): void {
    const attempt = tracker.attempts.get(report.attempt);
    const job = this.jobs.get(jobOf(report.attempt));
    if (!attempt || !job) return;
    const runnable = (): number => job.runnable('map') + job.runnable('reduce');
    const runnableBefore = runnable();
    const outcomeBefore = job.outcome;
    if (hasEnded(report)) tracker.attempts.delete(report.attempt);
    job.update(attempt, report, nowMs);
    if (runnable() > runnableBefore || job.outcome !== outcomeBefore) this.trackers.ringAll();
  }

  /** Orders that follow from how things stand. They are repeated until they have been obeyed. */
  private *standingOrders(tracker: Tracker, beat: Heartbeat): Generator<TrackerAction, void> {
    for (const report of beat.attempts) {
      if (hasEnded(report)) continue;
      const { attempt, state } = report;
      const known = tracker.attempts.get(attempt);
      if (!known || known.isDoomed) yield { kind: 'KILL_TASK', attempt };
      else if (state === 'COMMIT_PENDING' && known.task.committer === known)
        yield { kind: 'COMMIT_TASK', attempt };
    }
    for (const job of beat.jobs) if (!this.jobs.has(job)) yield { kind: 'KILL_JOB', job };
  }

  private assign(tracker: Tracker, nowMs: number): LaunchAction[] {
    const jobs = [...this.jobs.values()];
    const launches: LaunchAction[] = [];
    try {
      const decisions: readonly Decision[] = this.scheduler.assign(
        viewOf(jobs, this.trackers, tracker, nowMs),
      );
      for (const decision of decisions) {
        if (decision.action === 'preempt') this.preempt(decision.attempt);
        else launches.push(this.launch(tracker, decision.task, String(decision.reason), nowMs));
      }
    } catch (error) {
      // With a broken scheduler the jobs would wait for ever, and nobody would learn why.
      const reason = `the scheduler is at fault. ${messageOf(error)}`;
      for (const job of jobs) if (job.isRunnable) this.decide(job, { state: 'FAILED', reason });
    }
    return launches;
  }

  private launch(tracker: Tracker, id: TaskId, reason: string, nowMs: number): LaunchAction {
    const { host } = tracker.profile;
    const job = this.jobs.get(jobOf(id));
    const task = job?.task(id);
    const isWaiting =
      job && task && job.runnable(task.type) > 0 && job.sets[task.type].pending.has(task);
    if (!isWaiting || !task.mayRunOn(host, this.trackers.hosts())) {
      throw new Error(`It launched ${id}, which is not a candidate on ${host}.`);
    }
    if (tracker.slots(task.type).free < 1) {
      throw new Error(`It launched ${id} on ${host}, which has no free ${task.type} slot.`);
    }
    const attempt = job.launch(task, tracker.profile, nowMs, reason);
    tracker.attempts.set(attempt.attempt, attempt);
    const { user, jobDir } = job.submission;
    return { kind: 'LAUNCH_TASK', task: task.specOf(attempt.attempt), user, jobDir };
  }

  private preempt(id: AttemptId): void {
    const live = this.jobs.get(jobOf(id))?.task(taskOf(id))?.live ?? [];
    const victim = [...live].find(({ attempt }) => attempt === id);
    if (!victim) throw new Error(`It preempted ${id}, which is not running.`);
    victim.isDoomed = true;
    this.trackers.get(victim.host)?.ring();
  }
}
