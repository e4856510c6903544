import type { Priority } from '@howdah/contracts';
import { failAttempt, killAttempt } from './model/attempts.js';
import type { ModelJobTracker } from './model/job-tracker.js';
import type { JobDescription } from './model/job-description.js';
import type { ModelTracker, TrackerSize } from './model/trackers.js';

/**
 * One thing that happens to a cluster. Jobs and attempts are counted from 1 among those that run,
 * and from the first again after the last, so a step makes sense whatever came before it.
 */
export type Step =
  | { readonly submit: JobDescription }
  /** Time passes, with heartbeats. */
  | { readonly runMs: number }
  /** The same, until a reduce runs or no job is left, but for at most a minute. */
  | { readonly runUntil: 'a reduce runs' | 'idle' }
  /** Time passes with no heartbeat, as it does while a laptop sleeps. */
  | { readonly pauseMs: number }
  | { readonly setClockBackMs: number }
  | { readonly heartbeatOf: number }
  | { readonly killJob: number }
  | { readonly setPriorityOf: number; readonly to: Priority }
  | { readonly failAttempt: number }
  | { readonly killAttempt: number }
  | { readonly loseOutputsOn: number }
  | { readonly loseNode: number }
  /** A tracker joins. If the node has one, that restarts and loses its work. */
  | ({ readonly startNode: number; readonly rack?: string } & TrackerSize)
  | { readonly markNode: number; readonly as: ModelTracker['state'] };

const MAX_RUN_MS = 60_000;

/** Makes one step happen. */
export function takeStep(model: ModelJobTracker, step: Step): void {
  if ('submit' in step) model.offer(step.submit);
  else if ('runMs' in step) model.run(step.runMs);
  else if ('runUntil' in step) model.run(MAX_RUN_MS, () => hasReached(model, step.runUntil));
  else if ('pauseMs' in step) model.elapsedMs += step.pauseMs;
  else if ('setClockBackMs' in step) model.startMs -= Math.min(step.setClockBackMs, model.startMs);
  else if ('killJob' in step || 'setPriorityOf' in step) changeJob(model, step);
  else if ('failAttempt' in step || 'killAttempt' in step) changeAttempt(model, step);
  else changeNode(model, step);
}

/** Whether a step can make a task run again. */
export function losesWork(step: Step): boolean {
  const kinds = [
    'failAttempt',
    'killAttempt',
    'loseOutputsOn',
    'loseNode',
    'startNode',
    'markNode',
  ];
  return kinds.some((kind) => kind in step);
}

type StepWith<Key extends string> = Key extends string
  ? Extract<Step, Record<Key, unknown>>
  : never;

function hasReached({ jobs }: ModelJobTracker, goal: StepWith<'runUntil'>['runUntil']): boolean {
  return jobs.size === 0 || (goal !== 'idle' && [...jobs].some((job) => job.held('reduce') > 0));
}

function changeJob(model: ModelJobTracker, step: StepWith<'killJob' | 'setPriorityOf'>): void {
  const jobs = [...model.jobs].filter(({ isOver }) => !isOver);
  const job = nth(jobs, 'killJob' in step ? step.killJob : step.setPriorityOf);
  if (!job) return;
  if ('killJob' in step) model.kill(job);
  else job.priority = step.to;
}

function changeAttempt(
  model: ModelJobTracker,
  step: StepWith<'failAttempt' | 'killAttempt'>,
): void {
  const attempts = model.attemptsOn().filter(({ stoppedMs }) => stoppedMs === undefined);
  const attempt = nth(attempts, 'failAttempt' in step ? step.failAttempt : step.killAttempt);
  if (attempt) ('failAttempt' in step ? failAttempt : killAttempt)(attempt, model.elapsedMs);
}

function changeNode(
  model: ModelJobTracker,
  step: StepWith<'heartbeatOf' | 'loseOutputsOn' | 'loseNode' | 'startNode' | 'markNode'>,
): void {
  const { trackers } = model;
  if ('loseOutputsOn' in step) model.loseOutputs(step.loseOutputsOn);
  else if ('loseNode' in step) model.loseNode(step.loseNode);
  else if ('startNode' in step) {
    model.loseNode(step.startNode);
    trackers.add(step.startNode, step, step.rack);
  } else if ('heartbeatOf' in step) {
    if (trackers.nodes.includes(step.heartbeatOf)) model.heartbeat(step.heartbeatOf);
  } else if (trackers.nodes.includes(step.markNode)) trackers.get(step.markNode).state = step.as;
}

function nth<T>(items: readonly T[], number: number): T | undefined {
  return items[(number - 1) % items.length];
}
