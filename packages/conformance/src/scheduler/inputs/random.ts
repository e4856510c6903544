import { PRIORITIES } from '@howdah/contracts';
import fc from 'fast-check';
import { sequencesOf } from '../../sequences.js';
import type { JobDescription } from '../model/job-description.js';
import type { Step } from '../steps.js';
import type { Workload } from '../workloads.js';
import { FIRST_JOBS, HOSTS, NAMES, PAUSES_MS, QUEUES, RACKS, START_TIMES_MS } from './values.js';

/** A whole number in a range. */
export const between = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });

/** A value about once in `times`, and otherwise nothing. */
function oneIn<T>(times: number, arbitrary: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  return fc.oneof({ arbitrary: fc.constant(undefined), weight: times - 1 }, arbitrary);
}

const names = fc.constantFrom(...NAMES);
const priorities = fc.constantFrom(...PRIORITIES);
const nodes = between(1, 5);

const jobs: fc.Arbitrary<JobDescription> = fc.record({
  maps: fc.constantFrom(1, 2, 3, 5, 8, 12, 0),
  reduces: fc.constantFrom(0, 1, 2, 4),
  taskMs: fc.constantFrom(300, 0, 300, 900, 900, 2100, undefined),
  // Most jobs share their user with another.
  user: fc.oneof(fc.constantFrom('ann', 'bob'), names),
  priority: oneIn(2, priorities),
  queue: oneIn(4, fc.constantFrom(...QUEUES)),
  pool: oneIn(4, names),
  name: oneIn(4, names),
  slotsEach: oneIn(3, between(1, 3)),
  reduceSlotsEach: oneIn(3, between(1, 3)),
  inputOn: fc.oneof(fc.constant(undefined), nodes, fc.tuple(nodes, nodes, nodes)),
  excludedNode: oneIn(5, nodes),
  isSlow: oneIn(4, fc.constant(true)),
  slowStart: oneIn(3, fc.constantFrom(0, 0.5, 1)),
  failures: oneIn(6, between(1, 4)),
  backoffMs: oneIn(4, fc.constant(1200)),
  setUpMs: oneIn(6, fc.constant(900)),
});

const weighted = (weight: number, arbitrary: fc.Arbitrary<Step>): fc.WeightedArbitrary<Step> => ({
  weight,
  arbitrary,
});

const steps: fc.Arbitrary<Step> = fc.oneof(
  weighted(6, fc.record({ submit: jobs })),
  weighted(8, fc.record({ runMs: fc.constantFrom(300, 600, 1500) })),
  weighted(4, fc.record({ heartbeatOf: nodes })),
  weighted(2, fc.record({ pauseMs: fc.constantFrom(...PAUSES_MS) })),
  weighted(1, fc.record({ setClockBackMs: fc.constantFrom(1, 500) })),
  weighted(1, fc.record({ killJob: between(1, 6) })),
  weighted(2, fc.record({ setPriorityOf: between(1, 6), to: priorities })),
  weighted(2, fc.record({ failAttempt: between(1, 12) })),
  weighted(1, fc.record({ killAttempt: between(1, 12) })),
  weighted(1, fc.record({ loseOutputsOn: nodes })),
  weighted(1, fc.record({ loseNode: nodes })),
  weighted(
    1,
    fc.record({ markNode: nodes, as: fc.constantFrom('blacklisted', 'silent', 'working') }),
  ),
  weighted(
    3,
    fc.record({
      startNode: nodes,
      slots: fc.constantFrom(1, 2, 3, 4, 9, 0),
      reduceSlots: oneIn(2, between(0, 4)),
      rack: oneIn(3, fc.constantFrom(...RACKS)),
    }),
  ),
);

/** Workloads with `length` steps of every kind. */
export function workloadsOf(length: number): fc.Arbitrary<Workload> {
  return fc.record({
    nodes: between(1, 4),
    slots: between(1, 4),
    reduceSlots: oneIn(2, between(1, 4)),
    hosts: oneIn(3, fc.constantFrom(...HOSTS)),
    startMs: fc.option(fc.constantFrom(...START_TIMES_MS), { nil: undefined }),
    firstJob: oneIn(2, fc.constantFrom(...FIRST_JOBS)),
    jobs: fc.array(jobs, { maxLength: 3 }),
    steps: sequencesOf(steps, length),
  });
}

/** Short workloads, as the random inputs of a clause. SCHED-18 has more and longer ones. */
export const someWorkloads = { given: workloadsOf(12), runs: 4 };
