import { jobOf, type TaskType } from '@howdah/contracts';
import { hasEnded, type Heartbeat, type TrackerAction } from '../../protocols.js';
import type { ClusterState } from '../cluster-state.js';
import { FetchFailures } from '../failures/fetch-failures.js';
import type { JobInProgress } from '../job/job-in-progress.js';
import { TASK_TYPES } from '../job/submission.js';
import type { Tracker } from '../trackers.js';
import type { CoordinatorLink } from './link.js';
import { describeAttempt, describeHeartbeat, describeLateReport } from './messages.js';
import { checkLate, checkRepeated } from './special-answers.js';

/** Puts each heartbeat to the coordinator, as new, repeated or late, and makes the response from its answer. */
export class HeartbeatReceiver {
  private readonly fetchFailures = new FetchFailures();

  constructor(
    private readonly cluster: ClusterState,
    private readonly coordinator: CoordinatorLink,
  ) {}

  /** Handles a heartbeat, and returns its tracker, unless that must reinitialize before it joins. */
  receive(heartbeat: Heartbeat, nowMs: number): Tracker | undefined {
    const { tracker: profile, responseId } = heartbeat;
    const known = this.cluster.trackers.get(profile.host);
    if (known?.profile.life === profile.life) return this.receiveFrom(known, heartbeat, nowMs);
    if (responseId > 0) {
      // If the host has a newer incarnation, nobody waits for this answer.
      if (!known) this.receiveLate(heartbeat, nowMs);
      return undefined;
    }
    if (known) this.cluster.loseTracker(known, 'it restarted', nowMs);
    return this.receiveFrom(this.cluster.addTracker(profile), heartbeat, nowMs);
  }

  private receiveFrom(tracker: Tracker, heartbeat: Heartbeat, nowMs: number): Tracker {
    const { host, profile, lastResponse, lastStep } = tracker;
    tracker.lastHeartbeatMs = nowMs;
    if (heartbeat.responseId > lastResponse.responseId) {
      this.cluster.loseTracker(tracker, 'it acknowledged a response that was never sent', nowMs);
      // Under another name, so that the coordinator too forgets what it knew of the tracker.
      this.receiveLate(
        { ...heartbeat, tracker: { ...profile, life: `${profile.life}-unknown` } },
        nowMs,
      );
    } else if (heartbeat.responseId === lastResponse.responseId) {
      this.receiveNew(tracker, heartbeat, nowMs);
    } else {
      this.cluster.report({
        type: 'heartbeat.repeated',
        host,
        orders: lastResponse.actions.length,
      });
      // An even older heartbeat was only slow to arrive, and its tracker has gone on without its answer.
      if (heartbeat.responseId !== lastStep?.message.number) return tracker;
      checkRepeated(host, lastStep.orders, this.coordinator.ask({ ...lastStep.message, nowMs }));
    }
    return tracker;
  }

  private receiveLate(heartbeat: Heartbeat, nowMs: number): void {
    const message = describeHeartbeat(heartbeat, heartbeat.attempts.map(describeLateReport), nowMs);
    const orders = this.coordinator.ask(message);
    checkLate(message, orders);
    this.coordinator.carryOut(
      orders.filter(({ action }) => action !== 'reinitialize'),
      nowMs,
    );
  }

  private receiveNew(tracker: Tracker, heartbeat: Heartbeat, nowMs: number): void {
    // A new heartbeat acknowledges every earlier launch, so it must report each of those attempts.
    const reports = new Map(heartbeat.attempts.map((report) => [report.attempt, report]));
    const news = this.cluster.attemptsOn(tracker).map(({ job, attempt }) => {
      const diagnostics = 'Its TaskTracker does not know of it.';
      attempt.report = reports.get(attempt.attempt) ?? {
        ...attempt.report,
        state: 'KILLED',
        diagnostics,
      };
      job.notifyChanged();
      return describeAttempt(attempt);
    });
    const message = describeHeartbeat(heartbeat, news, nowMs);
    const orders = this.coordinator.ask(message);
    const launches = this.coordinator.carryOut(orders, nowMs, tracker);
    for (const failure of heartbeat.fetchFailures) {
      const job = this.cluster.jobs.get(jobOf(failure.reduce));
      if (job && tracker.runs(failure.reduce)) this.fetchFailures.apply(job, failure, nowMs);
    }
    // A scheduler may give only a few tasks for each heartbeat, so a tracker that got some asks again.
    if (launches.length > 0 && this.couldTakeMore(tracker)) tracker.requestHeartbeat();
    const actions = [...this.killsAndCommits(tracker, heartbeat), ...launches];
    tracker.lastResponse = { responseId: heartbeat.responseId + 1, actions };
    tracker.lastStep = { message, orders };
  }

  /** Whether it has a free slot of a type for which some task waits, and may start. */
  private couldTakeMore(tracker: Tracker): boolean {
    const jobs = [...this.cluster.jobs.values()];
    const waits = (job: JobInProgress, type: TaskType): boolean =>
      job.sets[type].hasWaitingTask && (type === 'map' || job.mayStartReduces);
    return TASK_TYPES.some(
      (type) => tracker.slots(type).free > 0 && jobs.some((job) => waits(job, type)),
    );
  }

  /** These follow from the state alone, so each response repeats them until they have been done. */
  private *killsAndCommits(tracker: Tracker, heartbeat: Heartbeat): Generator<TrackerAction, void> {
    for (const report of heartbeat.attempts) {
      if (hasEnded(report)) continue;
      const { attempt } = report;
      const known =
        tracker.runs(attempt) && this.cluster.jobs.get(jobOf(attempt))?.runningAttempt(attempt);
      if (!known || known.markedOutcome) yield { kind: 'KILL_TASK', attempt };
      else if (known.mayCommit) yield { kind: 'COMMIT_TASK', attempt };
    }
    for (const job of heartbeat.jobs)
      if (!this.cluster.jobs.has(job)) yield { kind: 'KILL_JOB', job };
  }
}
