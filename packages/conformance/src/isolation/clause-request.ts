import type { PortName } from '../ports.js';
import type { SchedulerProfile } from '../scheduler/suite.js';

/** Tells `clause-process.ts` which clause to check, and on which adapter. */
export interface ClauseRequest {
  readonly port: PortName;
  readonly profile?: SchedulerProfile;
  /** From `resolveAdapterModule`. */
  readonly specifier: string;
  readonly id: string;
  readonly seed: number;
}
