import type { Candidate, Decision, TaskType, TrackerView } from '@howdah/contracts';
import { show } from '../../expect.js';
import type { ModelAttempt, ModelJob, ModelTask } from './job.js';

/** The rules that a JobTracker enforces on every scheduler. Each has a clause. */
export type Rule = 'form' | 'candidates' | 'slots' | 'victims' | 'acceptance';

/** A launch that broke no rule. */
export interface Launch extends Omit<Candidate, 'task'> {
  readonly task: ModelTask;
}

/**
 * Picks out the decisions that can be carried out.
 * @param onViolation - Called for each invalid decision, with words that complete "The scheduler ...".
 */
export function checkDecisions(
  decisions: unknown,
  tracker: TrackerView,
  jobs: readonly ModelJob[],
  onViolation: (rule: Rule, problem: string) => void,
): { launched: Launch[]; preempted: ModelAttempt[] } {
  const launched: Launch[] = [];
  const preempted: ModelAttempt[] = [];

  function launch(id: string): void {
    const found = findCandidate(id, tracker, jobs);
    if (!found) return onViolation('candidates', `launches ${id}, which is not a candidate there`);
    if (launched.some(({ task }) => task === found.task)) {
      return onViolation('candidates', `launches ${id} twice`);
    }
    const { type } = found.task;
    const taken = [...launched, found]
      .filter(({ task }) => task.type === type)
      .reduce((sum, { task }) => sum + task.job.slotsEach, 0);
    const { free } = tracker.slots[type];
    if (taken <= free) launched.push(found);
    else
      onViolation(
        'slots',
        `launches ${type}s that take ${taken} slot${taken === 1 ? '' : 's'}, with only ${free} free`,
      );
  }

  function preempt(id: string): void {
    const victim = jobs.flatMap((job) => [...job.attempts]).find(({ attempt }) => attempt === id);
    if (!victim) return onViolation('victims', `preempts ${id}, which is not a running attempt`);
    if (victim.stoppedMs === undefined && !preempted.includes(victim)) preempted.push(victim);
    else onViolation('victims', `preempts ${id} a second time`);
  }

  if (!Array.isArray(decisions)) onViolation('form', `returns ${show(decisions)}, not an array`);
  for (const decision of Array.isArray(decisions) ? (decisions as (Decision | undefined)[]) : []) {
    if (typeof decision?.reason !== 'string' || decision.reason.trim() === '') {
      onViolation('form', `gives no reason in ${show(decision)}`);
    }
    if (decision?.action === 'launch') launch(decision.task);
    else if (decision?.action === 'preempt') preempt(decision.attempt);
    else
      onViolation('form', `returns ${show(decision)}, whose action is neither launch nor preempt`);
  }
  return { launched, preempted };
}

function findCandidate(
  id: string,
  tracker: TrackerView,
  jobs: readonly ModelJob[],
): Launch | undefined {
  for (const job of jobs) {
    for (const type of ['map', 'reduce'] satisfies TaskType[]) {
      const task = job.tasks[type].find((one) => one.id === id);
      for (const candidate of task ? job.candidates(type, tracker) : []) {
        if (candidate.task === id) return { ...candidate, task: task! };
      }
    }
  }
  return undefined;
}
