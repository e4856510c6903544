/* What the end of an attempt, or the loss of a map's output, does to its task and its job. */
import { invariant, messageOf, type AttemptState } from '@howdah/contracts';
import { describeGivingUp } from '../../permanent-failures.js';
import { hasEnded, type AttemptReport } from '../../protocols.js';
import { redoReducesIfChanged } from '../failures/changed-maps.js';
import type { Failure } from '../failures/retries.js';
import type { JobInProgress } from './job-in-progress.js';
import {
  ATTEMPTS_PER_INCARNATION,
  type AttemptInProgress,
  type AttemptOutcome,
  type TaskInProgress,
} from './task-in-progress.js';

/** Applies a heartbeat's report on a running attempt. */
export function updateAttempt(
  job: JobInProgress,
  attempt: AttemptInProgress,
  report: AttemptReport,
  nowMs: number,
): void {
  attempt.report = report;
  if (report.state === 'COMMIT_PENDING' && attempt.task.grantCommit(attempt)) {
    job.report({ type: 'attempt.commit-granted', attempt: attempt.attempt });
  }
  if (hasEnded(report)) endAttempt(job, attempt, nowMs);
  job.notifyChanged();
}

/** Ends a running attempt that its tracker will never report again. It counts as killed. */
export function abandonAttempt(
  job: JobInProgress,
  attempt: AttemptInProgress,
  reason: string,
  nowMs: number,
): void {
  updateAttempt(job, attempt, { ...attempt.report, state: 'KILLED', diagnostics: reason }, nowMs);
}

/** Has a finished map run again, since reduces cannot copy its output. */
export function loseMapOutput(
  job: JobInProgress,
  map: AttemptInProgress,
  outcome: AttemptOutcome,
  nowMs: number,
): void {
  const { state, reason, cause } = outcome;
  invariant(map.task.winner === map, "only the output of a map's winning attempt can be lost");
  job.sets.map.succeeded.delete(map.task);
  job.mapCompletions.markObsolete(map.task.partition);
  map.lostAtSequence = job.launchCount;
  job.report({ type: 'map.output-lost', attempt: map.attempt, reason });
  job.log.ended(map, state, nowMs, reason);
  if (state === 'FAILED') fail(job, map, { diagnostics: reason, cause }, nowMs);
  else job.sets.map.requeue(map.task);
  checkJobEnd(job, map.task);
  job.notifyChanged();
}

function endAttempt(job: JobInProgress, attempt: AttemptInProgress, nowMs: number): void {
  const { task, tracker, report, markedOutcome } = attempt;
  const set = job.sets[task.type];
  // An attempt that finished before its kill arrived has still done the work, unless another has.
  const isWanted = !set.hasFinished(task) && !job.outcome && !attempt.isOutdated;
  const hasWon = report.state === 'SUCCEEDED' && isWanted;
  const state: AttemptState = hasWon ? 'SUCCEEDED' : (markedOutcome?.state ?? report.state);
  const diagnostics = hasWon ? undefined : (markedOutcome?.reason ?? report.diagnostics);
  tracker.releaseSlots(attempt.attempt);
  set.ended(attempt);
  job.counters.ended(attempt, nowMs);
  job.log.ended(attempt, state, nowMs, diagnostics);
  job.report({ type: 'attempt.ended', attempt: attempt.attempt, state, diagnostics });
  if (job.outcome || set.hasFinished(task)) return;

  if (hasWon) succeed(job, attempt, nowMs);
  else if (state === 'FAILED') fail(job, attempt, failureOf(attempt), nowMs);
  else set.requeue(task);
  // The task's other attempt may be waiting for the permission to commit that this one had.
  for (const other of task.running) other.tracker.requestHeartbeat();
  checkJobEnd(job, task);
}

function failureOf({ report, markedOutcome }: AttemptInProgress): Failure {
  if (markedOutcome) return { diagnostics: markedOutcome.reason, cause: markedOutcome.cause };
  const { diagnostics = '', isOutage, isPermanent, nextRecords } = report;
  if (isOutage) return { diagnostics, cause: 'cluster-unavailable' };
  return { diagnostics, isPermanent, records: nextRecords };
}

function succeed(job: JobInProgress, attempt: AttemptInProgress, nowMs: number): void {
  const { task } = attempt;
  job.sets[task.type].finish(task, 'succeeded');
  finish(job, attempt, attempt, nowMs);
  try {
    job.counters.addWinner(attempt);
  } catch (error) {
    job.decide({ state: 'FAILED', reason: messageOf(error) });
  }
}

function fail(
  job: JobInProgress,
  attempt: AttemptInProgress,
  failure: Failure,
  nowMs: number,
): void {
  const { task, tracker } = attempt;
  const { host } = tracker;
  const decision = task.retries.recordFailure(failure, host);
  if (decision.uncountedBecause) {
    job.report({
      type: 'attempt.excused',
      attempt: attempt.attempt,
      reason: decision.uncountedBecause,
    });
  }
  if (decision.countsAgainstHost && job.blacklist.recordFailure(host)) {
    const reason = `${job.settings.maxTrackerFailures} of its attempts have failed there`;
    job.report({ type: 'job.host-barred', job: job.id, host, reason });
  }
  if (decision.givesUp) giveUp(job, attempt, failure, nowMs);
  else job.sets[task.type].requeue(task, decision.backoffMs && nowMs + decision.backoffMs);
}

function giveUp(
  job: JobInProgress,
  last: AttemptInProgress,
  { diagnostics, isPermanent }: Failure,
  nowMs: number,
): void {
  const { attempt, task, tracker } = last;
  const { givenUp, tasks } = job.sets[task.type];
  const { failures } = task.retries;
  const summary = describeGivingUp(
    task.type,
    failures,
    { attempt, host: tracker.host },
    isPermanent,
  );
  job.counters.gaveUp(task.type);
  job.report({ type: 'task.given-up', task: task.id, reason: summary });
  if (100 * (givenUp.size + 1) > job.settings[`${task.type}MaxFailuresPercent`] * tasks.size) {
    job.decide({ state: 'FAILED', reason: `${diagnostics}\n${summary}`, failedTask: task.id });
  } else {
    job.sets[task.type].finish(task, 'givenUp');
    finish(job, last, undefined, nowMs);
  }
}

/** The steps that follow both a success and giving up. A task that is given up has no `winner`. */
function finish(
  job: JobInProgress,
  { attempt, task }: AttemptInProgress,
  winner: AttemptInProgress | undefined,
  nowMs: number,
): void {
  // Only a map whose output was lost has finished before and still has a winner.
  const lost = task.winner;
  if (lost) {
    job.counters.subtractWinner(lost);
    redoReducesIfChanged(job, lost, winner, nowMs);
  }
  task.winner = winner;
  const reason = winner ? `${attempt} finished first.` : 'Its task was given up.';
  for (const other of task.running) job.markForKill(other, { state: 'KILLED', reason });
  if (task.type === 'reduce') return;
  job.mapCompletions.add({
    attempt,
    map: task.partition,
    address: winner?.tracker.profile.address,
  });
  job.lastMapMs = nowMs;
}

function checkJobEnd(job: JobInProgress, task: TaskInProgress): void {
  const { map, reduce } = job.sets;
  if ((reduce.tasks.size > 0 ? reduce : map).isComplete) {
    job.decide({ state: 'SUCCEEDED', reason: 'its tasks have finished' });
  } else if (
    task.attemptCount >= ATTEMPTS_PER_INCARNATION &&
    !job.sets[task.type].hasFinished(task)
  ) {
    const reason = `${task.id} was started ${ATTEMPTS_PER_INCARNATION} times, and never finished.`;
    job.decide({ state: 'FAILED', reason, failedTask: task.id });
  }
}
