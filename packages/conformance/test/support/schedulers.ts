import { schedulerProfiles, schedulerSpec } from '@howdah/conformance';
import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { brokenCapacities } from '../broken/schedulers/capacity.js';
import { brokenFairs } from '../broken/schedulers/fair.js';
import { brokenFifos } from '../broken/schedulers/fifo.js';
import { brokenSchedulers } from '../broken/schedulers/general.js';
import { shortestJobFirst } from './shortest-job-first.js';

/** Each spec, with the schedulers that should pass it, and those that should fail each clause. */
export const schedulerCases = [
  {
    prefix: 'SCHED',
    spec: schedulerSpec,
    correct: { fifo, fair, capacity, shortestJobFirst },
    broken: brokenSchedulers,
  },
  { prefix: 'FIFO', spec: schedulerProfiles.fifo, correct: { fifo }, broken: brokenFifos },
  { prefix: 'FAIR', spec: schedulerProfiles.fair, correct: { fair }, broken: brokenFairs },
  {
    prefix: 'CAP',
    spec: schedulerProfiles.capacity,
    correct: { capacity },
    broken: brokenCapacities,
  },
];

/** What a clause gives for a correct scheduler: only one about a method that it lacks may be skipped. */
export function outcomeOfCorrect({ needs }, factory) {
  const [, method] = /^a `(\w+)` method$/.exec(needs?.description) ?? [];
  const isSkipped = method && !factory()[method];
  return isSkipped ? { status: 'skipped', needs: needs.description } : { status: 'passed' };
}
