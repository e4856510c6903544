import type { Outages } from './outages.js';
import type { Racks } from './participants.js';

/** What every kind of diagram needs to know of the whole trace. */
export interface TraceFacts {
  readonly racks: Racks;
  readonly outages: Outages;
  /** What to call some blocks, by their numbers. */
  readonly blockLabels: ReadonlyMap<number, string>;
}
