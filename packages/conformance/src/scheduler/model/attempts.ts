/* How the model's attempts start and end. Each time counts from the start of the cluster. */
import type { ModelAttempt, ModelTask } from './job.js';
import type { ModelTracker } from './trackers.js';

/** How long an attempt that is killed keeps its slots. */
const STOP_DELAY_MS = 900;
const MAX_FAILURES = 4;
/** The attempts of a job that has been resumed are numbered from here. */
const FIRST_RESUMED_ATTEMPT = 1000;

/** Starts an attempt of `task`. `startedMs` is the same moment on the JobTracker's clock. */
export function startAttempt(
  task: ModelTask,
  { node, host }: ModelTracker,
  elapsedMs: number,
  startedMs: number,
): void {
  const { taskMs = Infinity, resumed } = task.job.description;
  const number = task.attemptCount + (resumed ? FIRST_RESUMED_ATTEMPT : 0);
  const attempt = `attempt${task.id.slice('task'.length)}_${number}`;
  const started = { attempt, task, node, host, startedMs, doneMs: elapsedMs + taskMs };
  task.job.sets[task.type].start(started);
  task.job.attempts.add(started);
}

/** Begins to kill an attempt. */
export function killAttempt(attempt: ModelAttempt, elapsedMs: number): void {
  attempt.stoppedMs ??= elapsedMs + STOP_DELAY_MS;
}

/** Frees an attempt's slots. Its task is pending again unless it is finished. */
export function endAttempt(attempt: ModelAttempt, backoffUntilMs?: number): void {
  const { task } = attempt;
  task.job.attempts.delete(attempt);
  task.job.sets[task.type].running.delete(attempt);
  task.job.sets[task.type].requeue(task, backoffUntilMs);
}

/** Ends an attempt as failed. */
export function failAttempt(attempt: ModelAttempt, elapsedMs: number): void {
  const { task, node } = attempt;
  const { backoffMs } = task.job.description;
  task.failedOn = [...task.failedOn, node];
  if (task.failedOn.length >= MAX_FAILURES) finishTask(task, undefined, elapsedMs);
  endAttempt(attempt, backoffMs && elapsedMs + backoffMs);
}

/** Ends an attempt if its time has come, and says whether it has ended by itself. */
export function reportOn(attempt: ModelAttempt, elapsedMs: number): boolean {
  const { task, node, doneMs, stoppedMs } = attempt;
  if (stoppedMs !== undefined) {
    if (elapsedMs >= stoppedMs) endAttempt(attempt);
    return false;
  }
  // A reduce holds its slots until every map is done.
  if (elapsedMs < doneMs || (task.type === 'reduce' && !task.job.sets.map.isComplete)) return false;
  if (task.failedOn.length < (task.job.description.failures ?? 0)) failAttempt(attempt, elapsedMs);
  else {
    finishTask(task, node, elapsedMs);
    endAttempt(attempt);
  }
  return true;
}

function finishTask(task: ModelTask, node: number | undefined, elapsedMs: number): void {
  const set = task.job.sets[task.type];
  set.finish(task, node);
  if (task.attemptCount > 1)
    for (const other of set.attemptsOf(task)) killAttempt(other, elapsedMs);
}
