import { Violation } from '../expect.js';
import { HEARTBEAT_MS, type ModelCluster, type ModelJobTracker } from './model/job-tracker.js';
import { TASK_TYPES, type ModelJob } from './model/job.js';
import type { JobDescription } from './model/job-description.js';
import { RULES } from './model/rules.js';
import { losesWork, takeStep, type Step } from './steps.js';

/** How long a scheduler may go on without any task's end, while there is work. */
export const STALL_LIMIT_MS = 60_000;

/** A cluster, the jobs that are submitted to it 0.6 s apart, and what happens after that. */
export interface Workload extends ModelCluster {
  readonly jobs: readonly JobDescription[];
  readonly steps?: readonly Step[];
}

/** Submits jobs 0.6 s apart, and returns those that are accepted. */
export function submitAll(model: ModelJobTracker, jobs: readonly JobDescription[]): ModelJob[] {
  return jobs.flatMap((description) => {
    const job = model.offer(description);
    model.run(600);
    return job ?? [];
  });
}

/** Runs a workload to its end, or until it stalls. `afterStep` sees states that no heartbeat may. */
export function play(
  model: ModelJobTracker,
  { jobs, steps = [] }: Workload,
  afterStep?: () => void,
): void {
  submitAll(model, jobs);
  for (const step of steps) {
    takeStep(model, step);
    afterStep?.();
  }
  leaveOnlyPossibleWork(model);
  drain(model, [...model.jobs]);
}

/** The same workload, with nothing that makes a task run again. */
export function withoutLosses({ jobs, steps = [], ...cluster }: Workload): Workload {
  const reliable = (job: JobDescription): JobDescription => ({ ...job, failures: undefined });
  const kept = steps.filter((step) => !losesWork(step));
  return {
    ...cluster,
    jobs: jobs.map(reliable),
    steps: kept.map((step) => ('submit' in step ? { submit: reliable(step.submit) } : step)),
  };
}

/** Runs until the jobs are over or `isEnough`, or until no task has ended for too long. */
export function drain(
  model: ModelJobTracker,
  jobs: readonly ModelJob[],
  isEnough = (): boolean => false,
): void {
  const isOver = (): boolean => isEnough() || jobs.every((job) => job.isOver);
  for (let before = -1; model.endedCount > before && !isOver();) {
    before = model.endedCount;
    const endMs = model.elapsedMs + stallLimitMsOf(model);
    while (model.elapsedMs < endMs && model.endedCount === before && !isOver())
      model.run(model.heartbeatMs, isEnough);
  }
}

/** Expects the jobs to finish. */
export function expectFinish(model: ModelJobTracker, jobs: readonly ModelJob[]): void {
  drain(model, jobs);
  expectNoneLeft(model, jobs);
}

/** After a {@link drain}: expects that it has not stalled. */
export function expectNoneLeft(
  model: ModelJobTracker,
  jobs: Iterable<ModelJob> = model.jobs,
): void {
  const stuck = [...jobs].find((job) => !job.isOver);
  if (!stuck) return;
  // A decision that was not carried out is then the likely cause.
  expectNoViolation(model);
  const left = TASK_TYPES.map((type) => {
    const { tasks, finished } = stuck.sets[type];
    return `${tasks.length - finished} of its ${type}s`;
  });
  const problem = `${stuck.id} never finishes: ${left.join(' and ')} are left`;
  throw new Violation(`${problem}, and no task has ended for ${stallLimitMsOf(model) / 1000} s.`);
}

/** Expects that no rule has been broken so far. A failure names the rule's clause. */
export function expectNoViolation({ violations }: ModelJobTracker): void {
  for (const [rule, problem] of violations) {
    throw Object.assign(new Violation(problem), { breaks: RULES[rule] });
  }
}

/** A scheduler may count its waits in heartbeats, so it gets longer if those are rare. */
function stallLimitMsOf({ heartbeatMs }: ModelJobTracker): number {
  return STALL_LIMIT_MS * Math.max(1, heartbeatMs / HEARTBEAT_MS);
}

/** Silent trackers are lost, and a job fails if no tracker can run it. Endless jobs are killed. */
function leaveOnlyPossibleWork(model: ModelJobTracker): void {
  const { trackers } = model;
  for (const { node, state } of trackers.usable()) if (state === 'silent') model.loseNode(node);
  const hasSlots = TASK_TYPES.every((type) => trackers.usable().some(({ slots }) => slots[type]));
  if (!hasSlots) trackers.add(Math.max(0, ...trackers.nodes) + 1, { slots: 3 });
  for (const job of model.jobs) {
    const fits = TASK_TYPES.every(
      (type) => job.sets[type].isComplete || trackers.usable().some((one) => job.fitsOn(type, one)),
    );
    if (!fits || job.description.taskMs === undefined) model.kill(job);
  }
}
