import type { Candidate, Decision } from '@howdah/contracts';
import { show } from '../../expect.js';
import type { Offer } from './offer.js';
import type { ModelAttempt, ModelTask } from './job.js';

/** The rules that a JobTracker enforces on every scheduler, each with its clause. */
export const RULES = {
  form: 'SCHED-1',
  candidates: 'SCHED-2',
  slots: 'SCHED-3',
  victims: 'SCHED-4',
  acceptance: 'SCHED-5',
} as const;

/** One of {@link RULES}. */
export type Rule = keyof typeof RULES;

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
  offer: Offer,
  onViolation: (rule: Rule, problem: string) => void,
): { launched: Launch[]; preempted: ModelAttempt[] } {
  const launched: Launch[] = [];
  const preempted: ModelAttempt[] = [];
  const taken = { map: 0, reduce: 0 };

  function launch(id: string): void {
    const task = offer.jobs.find((job) => job.task(id))?.task(id);
    const candidate = task && offer.candidateOf(task);
    if (!candidate)
      return onViolation('candidates', `launches ${id}, which is not a candidate there`);
    if (launched.some((earlier) => earlier.task === task)) {
      return onViolation('candidates', `launches ${id} twice`);
    }
    const { type, job } = task;
    const slots = taken[type] + job.sets[type].slotsEach;
    const { free } = offer.slots(type);
    if (slots > free) {
      const need = `${slots} slot${slots === 1 ? '' : 's'}`;
      return onViolation('slots', `launches ${type}s that take ${need}, with only ${free} free`);
    }
    taken[type] = slots;
    launched.push({ ...candidate, task });
  }

  function preempt(id: string): void {
    const attempts = offer.jobs.flatMap((job) => [...job.attempts]);
    const victim = attempts.find(({ attempt }) => attempt === id);
    if (!victim) return onViolation('victims', `preempts ${id}, which is not a running attempt`);
    if (victim.stoppedMs === undefined && !preempted.includes(victim)) preempted.push(victim);
    else onViolation('victims', `preempts ${id}, which is already being killed`);
  }

  if (!Array.isArray(decisions)) onViolation('form', `returns ${show(decisions)}, not an array`);
  for (const decision of Array.isArray(decisions) ? (decisions as (Decision | undefined)[]) : []) {
    if (typeof decision?.reason !== 'string' || decision.reason.trim() === '') {
      onViolation('form', `gives no reason in ${show(decision)}`);
    }
    if (decision?.action === 'launch') launch(asId(decision.task));
    else if (decision?.action === 'preempt') preempt(asId(decision.attempt));
    else
      onViolation('form', `returns ${show(decision)}, whose action is neither launch nor preempt`);
  }
  return { launched, preempted };
}

/** A scheduler in plain JavaScript may give anything, such as the whole candidate. */
function asId(id: unknown): string {
  return typeof id === 'string' ? id : show(id);
}
