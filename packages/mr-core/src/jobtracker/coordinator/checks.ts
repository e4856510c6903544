/* The orders that cannot be carried out. Each message is for the coordinator's author. */
import {
  attemptId,
  isAttemptId,
  type AttemptId,
  type CoordinatorCapability,
  type Order,
  type Skipping,
} from '@howdah/contracts';
import type { JobInProgress } from '../job/job-in-progress.js';
import type { AttemptInProgress, TaskInProgress } from '../job/task-in-progress.js';
import type { Tracker } from '../trackers.js';
import { CoordinatorFault } from './fault.js';

/** An order's task, and the job that it belongs to. */
export interface JobAndTask {
  readonly job: JobInProgress;
  readonly task: TaskInProgress;
}

/** Checks that an order names an attempt, and not a task, say. */
export function checkAttemptId(action: Order['action'], id: string): void {
  if (isAttemptId(id)) return;
  const example = 'such as attempt_202601311200_0001_m_000003_0';
  throw new CoordinatorFault(
    'COORD-4',
    `It ordered ${action} for "${id}", which is not the id of an attempt, ${example}.`,
  );
}

/** Checks a `launch` of the attempt `id` on `tracker`. */
export function checkLaunch(
  { job, task }: JobAndTask,
  id: AttemptId,
  tracker: Tracker,
  capabilities: readonly CoordinatorCapability[],
): void {
  const launched = `It launched ${id} on ${tracker.host}`;
  if (job.sets[task.type].hasFinished(task)) {
    const how = task.winner
      ? `it has accepted ${task.winner.attempt}, whose output is not lost`
      : 'it has given that task up';
    throw new CoordinatorFault('COORD-5', `${launched}, but ${how}.`);
  }
  const others = [...task.running].filter(({ markedOutcome }) => !markedOutcome);
  const whyNot = whyNoOtherAttempt({ job, task }, others.length, capabilities);
  if (whyNot) {
    const where = others.map((other) => `${other.attempt} is running on ${other.tracker.host}`);
    const remedy = 'To replace an attempt, first kill it or lose its tracker.';
    throw new CoordinatorFault(
      'COORD-5',
      `${launched} while ${where.join(' and ')}, and ${whyNot}. ${remedy}`,
    );
  }
  const expected = attemptId(task.id, job.firstAttempt + task.attemptCount);
  if (id !== expected) {
    const history = `The job's firstAttempt is ${job.firstAttempt}, and the task has been launched ${task.attemptCount} time(s) before.`;
    throw new CoordinatorFault(
      'COORD-4',
      `${launched}, but that task's next attempt is ${expected}. ${history}`,
    );
  }
  if (task.type === 'reduce') checkMapsAreDone(job, launched);
  const { slots, memoryMb = 0 } = job.submission.needs[task.type];
  const { free, total } = tracker.slots(task.type);
  if (free < slots) {
    const holders = tracker.attempts(task.type);
    const held = holders.length > 0 ? ` The others are held by ${holders.join(', ')}.` : '';
    const state = `which has ${free} of its ${total} ${task.type} slots free, but the attempt takes ${slots}`;
    throw new CoordinatorFault('COORD-3', `${launched}, ${state}.${held}`);
  }
  const offeredMb = tracker.profile.memoryMb ?? Infinity;
  if (memoryMb > offeredMb) {
    const state = `whose memoryMb is ${offeredMb}, but the attempt needs ${memoryMb}`;
    throw new CoordinatorFault('COORD-16', `${launched}, ${state}.`);
  }
}

function checkMapsAreDone(job: JobInProgress, launched: string): void {
  const maps = job.sets.map;
  if (job.mayStartReduces) return;
  const state = `${maps.finished} of the job's ${maps.tasks.size} maps are finished, and its mapsBeforeReduces is ${job.mapsBeforeReduces}`;
  const problem = `${launched} before the maps were done: ${state}.`;
  const lost = [...maps.tasks.values()]
    .filter((task) => !maps.hasFinished(task) && task.running.size === 0)
    .flatMap(({ winner }) => winner ?? []);
  const [first] = lost;
  if (!first || maps.finished + lost.length < job.mapsBeforeReduces)
    throw new CoordinatorFault('COORD-6', `${problem}${describeUnfinished(job, 'map')}`);
  // It would have been right, but for the lost output. So that is what it has overlooked.
  const [clause, how] = first.tracker.isLost
    ? ['COORD-10', `was lost with its tracker on ${first.tracker.host}`]
    : ['COORD-15', 'was named in an output-lost message'];
  throw new CoordinatorFault(
    clause,
    `${problem} The output of ${first.attempt} ${how}, so that finished map has to run again.`,
  );
}

/** Checks that a launch in skipping mode drops no more records than the job allows. */
export function checkSkipping({ job, task }: JobAndTask, id: AttemptId, { bad }: Skipping): void {
  const maxSkip = job.settings[`${task.type}MaxSkip`];
  const tooLong = bad.find(({ start, end }) => end - start > maxSkip);
  if (maxSkip > 0 && !tooLong) return;
  const how = tooLong
    ? `to skip records ${tooLong.start} to ${tooLong.end - 1}`
    : 'in skipping mode';
  throw new CoordinatorFault(
    'COORD-26',
    `It launched ${id} ${how}, but the job's maxSkip is ${maxSkip}.`,
  );
}

function whyNoOtherAttempt(
  { job, task }: JobAndTask,
  running: number,
  capabilities: readonly CoordinatorCapability[],
): string | undefined {
  if (running === 0) return undefined;
  if (!capabilities.includes('speculation'))
    return 'it does not declare the capability speculation';
  if (!job.settings[`${task.type}Speculates`]) return `the job's maySpeculate is false`;
  return running > 1 ? 'two at once is the limit' : undefined;
}

/** Checks a `commit` of the attempt `id`, and returns that attempt. */
export function checkCommit({ job, task }: JobAndTask, id: AttemptId): AttemptInProgress {
  const refuse = (why: string): CoordinatorFault =>
    new CoordinatorFault('COORD-7', `It let ${id} commit, ${why}.`);
  const attempt = job.runningAttempt(id);
  if (!attempt)
    throw refuse('but that attempt is not running: it has ended, or its tracker has been lost');
  if (attempt.mayCommit) return attempt;
  if (attempt.report.state !== 'COMMIT_PENDING')
    throw refuse('but that attempt is not COMMIT_PENDING yet');
  if (job.sets[task.type].hasFinished(task))
    throw refuse('but its task is finished already. Kill it instead');
  const other = [...task.running].find(({ mayCommit }) => mayCommit);
  if (other)
    throw refuse(
      `while ${other.attempt} may still commit. Only one attempt of a task may at a time`,
    );
  return attempt;
}

/** Checks an `accept` of the attempt `id`, and returns that attempt. */
export function checkAccept(
  { job, task }: JobAndTask,
  id: AttemptId,
  succeededNow: readonly AttemptInProgress[],
): AttemptInProgress {
  const attempt = succeededNow.find((one) => one.attempt === id);
  if (!attempt) {
    const state = job.runningAttempt(id)?.report.state;
    const why = state
      ? `which is still ${state}`
      : 'which this heartbeat does not report as SUCCEEDED';
    throw new CoordinatorFault('COORD-8', `It accepted ${id}, ${why}.`);
  }
  if (!job.sets[task.type].hasFinished(task)) return attempt;
  const how = task.winner
    ? `it has accepted ${task.winner.attempt} already`
    : 'it has given that task up';
  throw new CoordinatorFault(
    'COORD-8',
    `It accepted ${id}, but ${how}. Only a task's first success counts.`,
  );
}

/** Checks that a task which is given up, or for which its job fails, has failed and is not finished. */
export function checkHasFailed({ job, task }: JobAndTask): void {
  const isFinished = job.sets[task.type].hasFinished(task);
  if (task.lastFailure && !isFinished) return;
  const why = isFinished
    ? 'that task is finished'
    : 'none of its attempts has FAILED. A KILLED attempt does not count';
  throw new CoordinatorFault('COORD-9', `It gave up on ${task.id}, but ${why}.`);
}

/** Checks a `give-up`. */
export function checkGiveUp({ job, task }: JobAndTask): void {
  checkHasFailed({ job, task });
  const limit = job.maxGivenUp(task.type);
  if (job.sets[task.type].givenUp.size < limit) return;
  const rule = `the job's maxGivenUp is ${limit}. End the job as FAILED instead`;
  throw new CoordinatorFault(
    limit > 0 ? 'COORD-27' : 'COORD-9',
    `It gave up ${task.id}, but ${rule}.`,
  );
}

/** Checks that a job which is said to have succeeded has all its output. */
export function checkSuccess(job: JobInProgress): void {
  const type = job.submission.reduces > 0 ? 'reduce' : 'map';
  const { isComplete, finished, tasks } = job.sets[type];
  if (isComplete) return;
  const outdated = [...tasks.values()].find((task) => task.outdated)?.outdated;
  if (outdated) {
    const why = `an output-lost message named ${outdated}, and that reduce has not run again`;
    throw new CoordinatorFault('COORD-15', `It ended ${job.id} as SUCCEEDED, but ${why}.`);
  }
  const state = `only ${finished} of its ${tasks.size} ${type}s have been accepted`;
  throw new CoordinatorFault(
    'COORD-13',
    `It ended ${job.id} as SUCCEEDED, but ${state}.${describeUnfinished(job, type)}`,
  );
}

/** What the first unfinished task of a type is doing, as a sentence to add to a message. */
function describeUnfinished(job: JobInProgress, type: 'map' | 'reduce'): string {
  const set = job.sets[type];
  const task = [...set.tasks.values()].find((one) => !set.hasFinished(one));
  if (!task) return '';
  const [running] = task.running;
  if (running?.mayCommit)
    return ` ${running.attempt} may commit, but has not reported SUCCEEDED yet.`;
  if (running) return ` ${running.attempt} is still ${running.report.state}.`;
  if (task.winner)
    return ` The output of ${task.winner.attempt} has been lost, and its task has not run again.`;
  return ` ${task.id} ${task.attemptCount > 0 ? 'has to run again' : 'has never been launched'}.`;
}
