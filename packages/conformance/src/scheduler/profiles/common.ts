import { expectThat } from '../../expect.js';
import type { ModelJobTracker } from '../model/job-tracker.js';
import type { JobDescription } from '../model/job-description.js';

/** Long enough for an idle cluster to fill, even one task at a time. */
export const FILL_MS = 6000;

/** Submits jobs whose tasks never end, all at once, and gives the map slots that each then holds. */
export function fill(model: ModelJobTracker, descriptions: readonly JobDescription[]): number[] {
  const jobs = descriptions.map((description) => model.submit(description));
  model.run(FILL_MS);
  return jobs.map((job) => job.held());
}

/** Expects each count of slots to be within `slack` of what it should be. */
export function expectSlots(
  who: string,
  held: readonly number[],
  expected: readonly number[],
  slack = 0,
): void {
  const isNear = held.every((slots, index) => Math.abs(slots - expected[index]!) <= slack);
  const list = (counts: readonly number[]): string =>
    counts.map((count) => Number(count.toFixed(1))).join(', ');
  const wanted = `${list(expected)} slots${slack > 0 ? ` (plus or minus ${slack})` : ''}`;
  expectThat(isNear, `${who} should hold ${wanted}, not ${list(held)}.`);
}

/** Expects that nothing has been preempted so far. */
export function expectNoPreemption({ heartbeats }: ModelJobTracker): void {
  const beat = heartbeats.find(({ preempted }) => preempted.length > 0);
  expectThat(!beat, `${beat?.when} the scheduler preempts ${beat?.preempted[0]!.attempt}.`);
}

/** Expects that no heartbeat so far has launched more than one reduce. */
export function expectSingleReduces({ heartbeats }: ModelJobTracker): void {
  for (const { when, launched } of heartbeats) {
    const { length } = launched.filter(({ task }) => task.type === 'reduce');
    expectThat(length <= 1, `${when} the scheduler launches ${length} reduces.`);
  }
}

/** Expects that no heartbeat so far has launched a map after an off-switch or speculative one. */
export function expectFarMapsLast({ heartbeats }: ModelJobTracker): void {
  for (const { when, launched } of heartbeats) {
    const maps = launched.filter(({ task }) => task.type === 'map');
    const far = maps.slice(0, -1).find((map) => map.locality === 'off-switch' || map.isSpeculative);
    const kind = far?.isSpeculative ? 'a speculative' : 'an off-switch';
    expectThat(!far, `${when} the scheduler launches another map after ${kind} one.`);
  }
}
