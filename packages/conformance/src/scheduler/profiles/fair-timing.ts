import fc from 'fast-check';
import { expectEqual, expectThat } from '../../expect.js';
import { between } from '../inputs/random.js';
import { HEARTBEAT_MS, type ModelJobTracker } from '../model/job-tracker.js';
import type { ModelJob } from '../model/job.js';
import { clause, type SchedulerSubject } from '../subject.js';
import { expectNoPreemption, expectSlots, FILL_MS } from './common.js';

const TIMEOUT_MS = 3000;
const PREEMPTING = { preemption: true, preemptionIntervalMs: HEARTBEAT_MS };
const FOR_FAIR_SHARE = { ...PREEMPTING, fairSharePreemptionTimeoutMs: TIMEOUT_MS };

const delays = fc.record({
  nodeDelayMs: fc.constantFrom(900, 3000),
  rackDelayMs: fc.constantFrom(900, 3000),
  /** The trackers are node1 and nothing else, so node3 is on its rack and node2 is not. */
  inputOn: between(2, 3),
});
const delayExamples = [2, 3].map((inputOn) => ({ nodeDelayMs: 900, rackDelayMs: 3000, inputOn }));
type Delays = (typeof delayExamples)[number];

/** When a job's far map starts on a tracker that sends bursts of ten heartbeats, and when it should start. */
async function timeFarMap(
  { start }: SchedulerSubject,
  { inputOn, ...options }: Delays,
): Promise<{ startedMs: number; dueMs: number; map: string }> {
  const model = await start({ nodes: 1, slots: 1 }, options);
  const job = model.submit({ maps: 1, inputOn });
  const dueMs = options.nodeDelayMs + (inputOn === 2 ? options.rackDelayMs : 0);
  while (job.attempts.size === 0 && model.elapsedMs < dueMs + FILL_MS) {
    for (let beat = 0; beat < 10; beat++) model.heartbeat(1);
    model.run(HEARTBEAT_MS);
  }
  const startedMs =
    model.heartbeats.find(({ launched }) => launched.length > 0)?.elapsedMs ?? Infinity;
  return { startedMs, dueMs, map: inputOn === 2 ? 'An off-switch map' : 'A rack-local map' };
}

/** Ann's job holds all 12 slots, half of them for longer than the rest, when Bob's arrives. */
async function startStarvedPool(
  { start }: SchedulerSubject,
  options: object,
): Promise<{ model: ModelJobTracker; jobs: ModelJob[] }> {
  const model = await start({ nodes: 4, slots: 3 }, options);
  const { nodes } = model.trackers;
  const ann = model.submit({ maps: 30 });
  for (const joined of [nodes.slice(2), nodes]) {
    model.trackers.nodes = joined;
    model.run(FILL_MS);
  }
  return { model, jobs: [ann, model.submit({ maps: 30, user: 'bob' })] };
}

function withMinimum(minMaps: number): object {
  return { ...PREEMPTING, pools: { bob: { minMaps, minSharePreemptionTimeoutMs: TIMEOUT_MS } } };
}

const heldBy = (jobs: readonly ModelJob[]): number[] => jobs.map((job) => job.running().length);

/** Delay scheduling and preemption in Hadoop's `FairScheduler`. */
export const fairTimingClauses = [
  clause({
    id: 'FAIR-10',
    level: 'MUST',
    text: 'Given `{ nodeDelayMs, rackDelayMs }`, a new job does not launch a rack-local map until `nodeDelayMs` after it was first skipped. For an off-switch map it waits `rackDelayMs` more. The wait is measured with `nowMs`, and not in heartbeats.',
    reason:
      'A small job rarely has input on the first tracker that asks. Heartbeats come in bursts, so their number does not measure time.',
    given: delays,
    examples: delayExamples,
    async check(subject, input) {
      const { startedMs, dueMs, map } = await timeFarMap(subject, input);
      expectThat(
        startedMs >= dueMs,
        `${map} should wait ${dueMs} ms, but starts after ${startedMs}.`,
      );
    },
  }),
  clause({
    id: 'FAIR-11',
    level: 'MUST',
    text: 'A job that has waited that long is no longer skipped.',
    reason: 'Its input may be on a node that is busy, or that has no tracker.',
    given: delays,
    examples: delayExamples,
    async check(subject, input) {
      const { startedMs, dueMs, map } = await timeFarMap(subject, input);
      const late = startedMs === Infinity ? 'does not' : `starts after ${startedMs}`;
      expectThat(
        startedMs <= dueMs + HEARTBEAT_MS,
        `${map} should start after ${dueMs} ms, but ${late}.`,
      );
    },
  }),
  clause({
    id: 'FAIR-12',
    level: 'MUST',
    text: 'Nothing is preempted unless `{ preemption: true }` is given and a pool has been starved for a whole timeout. The time is counted from when the pool began to want slots.',
    reason: 'Preemption throws work away, and most tasks end soon by themselves.',
    given: fc.record({ preemption: fc.boolean() }),
    examples: [{ preemption: true }, { preemption: false }],
    async check(subject, { preemption }) {
      const options = { ...withMinimum(4), fairSharePreemptionTimeoutMs: TIMEOUT_MS, preemption };
      const { model } = await startStarvedPool(subject, options);
      model.run(preemption ? TIMEOUT_MS - HEARTBEAT_MS : 3 * TIMEOUT_MS);
      expectNoPreemption(model);
    },
  }),
  clause({
    id: 'FAIR-13',
    level: 'MUST',
    text: 'Given `{ preemption: true, preemptionIntervalMs, pools: { [name]: { minMaps, minSharePreemptionTimeoutMs } } }`, a pool that stays below its minimum for that timeout gets its minimum by preemption. The scheduler checks at least once in each interval.',
    reason: 'Otherwise long tasks would break the guarantee.',
    given: fc.record({ minMaps: between(1, 10) }),
    async check(subject, { minMaps }) {
      const { model, jobs } = await startStarvedPool(subject, withMinimum(minMaps));
      model.run(TIMEOUT_MS + FILL_MS);
      const held = Math.min(minMaps, heldBy(jobs)[1]!);
      expectSlots('Long after its timeout, the starved pool', [held], [minMaps]);
    },
  }),
  clause({
    id: 'FAIR-14',
    level: 'MUST',
    text: 'Given `fairSharePreemptionTimeoutMs` too, a pool that stays below half its fair share for that long gets its whole fair share, rounded down. The half is not rounded: a pool whose share is one slot is starved if it holds none.',
    reason: 'A pool with no minimum must not wait forever for long tasks either.',
    given: fc.record({ slots: between(1, 12) }),
    examples: [1, 2, 3, 12].map((slots) => ({ slots })),
    async check({ start }, { slots }) {
      const model = await start({ nodes: slots, slots: 1 }, FOR_FAIR_SHARE);
      const ann = model.submit({ maps: 30 });
      model.run(FILL_MS);
      const bob = model.submit({ maps: 30, user: 'bob' });
      model.run(TIMEOUT_MS + FILL_MS);
      const share = Math.floor(slots / 2);
      const who = 'Long after the timeout, two equal pools';
      expectSlots(who, heldBy([ann, bob]), [slots - share, share]);
    },
  }),
  clause({
    id: 'FAIR-15',
    level: 'MUST',
    text: 'The scheduler preempts the newest attempts of pools that are above their fair share, and no more attempts than it needs. The slots of preempted attempts that have not stopped yet count as already freed.',
    reason:
      'The newest attempts have the least work to lose. A preempted attempt takes a few heartbeats to stop, and each of those heartbeats must not preempt another.',
    given: fc.record({ minMaps: between(1, 6) }),
    examples: [{ minMaps: 2 }],
    async check(subject, { minMaps }) {
      const { model, jobs } = await startStarvedPool(subject, withMinimum(minMaps));
      const newestMs = Math.max(...jobs[0]!.running().map(({ startedMs }) => startedMs));
      model.run(TIMEOUT_MS + FILL_MS);
      const victims = model.heartbeats.flatMap(({ preempted }) => preempted);
      expectEqual('The number of attempts preempted', victims.length, minMaps);
      const old = victims.find(({ startedMs }) => startedMs <= newestMs - FILL_MS / 2);
      expectThat(
        !old,
        `It preempts ${old?.attempt}, but should first preempt attempts that are several seconds newer.`,
      );
    },
  }),
  clause({
    id: 'FAIR-16',
    level: 'MUST',
    text: 'If no job arrives or ends, preemption eventually stops, even if there are more pools than slots.',
    reason:
      'Some pools must then hold nothing. If each took a slot from the next, no long task would ever finish.',
    given: fc.record({ slots: between(1, 3), pools: between(2, 5) }),
    examples: [1, 2, 3].map((slots) => ({ slots, pools: slots + 1 })),
    async check({ start }, { slots, pools }) {
      const model = await start({ nodes: 1, slots }, FOR_FAIR_SHARE);
      for (let user = 0; user < pools; user++) {
        model.submit({ maps: 30, user: `user${user}` });
        model.run(TIMEOUT_MS + FILL_MS);
      }
      const settled = model.heartbeats.length;
      model.run(2 * (TIMEOUT_MS + FILL_MS));
      const late = model.heartbeats.slice(settled).find(({ preempted }) => preempted.length > 0);
      const setting = `${pools} pools on ${slots} slots`;
      expectThat(!late, `${late?.when} the scheduler still preempts, among ${setting}.`);
    },
  }),
];
