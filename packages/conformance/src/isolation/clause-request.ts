import type { PortName } from '../adapter-modules.js';
import type { SchedulerProfile } from '../scheduler/suite.js';

/** Tells `clause-process.ts` which clause to check, and on which adapter. */
export interface ClauseRequest {
  readonly port: PortName;
  readonly profile?: SchedulerProfile;
  /** From `resolveAdapterModule`. */
  readonly specifier: string;
  readonly id: string;
  readonly seed: number;
  /** As in `Clause`. */
  readonly isCostly?: boolean;
  /** Whether to leave out the fixed inputs, which another seed has already tried. */
  readonly isRandomOnly?: boolean;
  /** The file of a saved failure, whose input is the only one to try. */
  readonly replay?: string;
}

/** The input of the current trial, or of the failure once there is one. */
export interface ClauseFinding {
  /** From `encodeInput`. */
  readonly input: unknown;
  /** Whether the input has `steps`. */
  readonly isSequence: boolean;
  /** As in `Failure`. */
  readonly breaks?: string;
}
