import type { PortName } from '../ports.js';
import type { SchedulerProfile } from '../scheduler/index.js';

/** What a clause's process is to do. */
export interface ClauseOrder {
  readonly port: PortName;
  readonly profile?: SchedulerProfile;
  /** From `resolveCandidate`. */
  readonly specifier: string;
  readonly id: string;
  readonly seed: number;
}
