import { createContext } from 'preact';
import { clockTime } from '../model/format.js';

/** How the charts write times. */
export interface ClockStyle {
  /** Writes a time of day. */
  readonly clockTime: (timeMs: number) => string;
  /** What follows it. */
  readonly zone: string;
  /** The time that every axis calls 0. By default each counts from its own start. */
  readonly originMs?: number;
}

/** The charts' clock. A trace is read anywhere, so by default it is in UTC. */
export const Clock = createContext<ClockStyle>({ clockTime, zone: 'UTC' });
