import { HowdahError, type SchedulerFactory } from '@howdah/contracts';
import type { Clause, Spec } from '../clause.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { determinismClauses } from './determinism/clauses.js';
import { longRunClauses } from './long-runs.js';
import { capacityDetailClauses } from './profiles/capacity-details.js';
import { capacityClauses } from './profiles/capacity.js';
import { fairClauses } from './profiles/fair.js';
import { fairDetailClauses } from './profiles/fair-details.js';
import { fairTimingDetailClauses } from './profiles/fair-timing-details.js';
import { fairTimingClauses } from './profiles/fair-timing.js';
import { fifoClauses } from './profiles/fifo.js';
import { fifoDetailClauses } from './profiles/fifo-details.js';
import { progressClauses } from './progress.js';
import { safetyClauses } from './safety.js';
import { shareClauses } from './shares.js';
import { schedulerStage } from './stage.js';
import { openScheduler, type SchedulerSubject } from './subject.js';
import { viewClauses } from './view.js';

type SchedulerSpec = Spec<SchedulerFactory, SchedulerSubject>;

/** A policy that a scheduler may claim to follow. */
export type SchedulerProfile = 'fifo' | 'fair' | 'capacity';

function specOf(port: string, ...clauses: Clause<SchedulerSubject>[][]): SchedulerSpec {
  const numberOf = ({ id }: Clause<SchedulerSubject>): number => Number(id.split('-')[1]);
  return {
    port,
    clauses: clauses.flat().sort((a, b) => numberOf(a) - numberOf(b)),
    open: openScheduler,
  };
}

/** The spec of every `Scheduler`, whatever its policy: the clauses `SCHED-1` onwards. */
export const schedulerSpec = specOf(
  'Scheduler',
  safetyClauses,
  progressClauses,
  determinismClauses,
  viewClauses,
  shareClauses,
  longRunClauses,
);

/**
 * The extra clauses of each of Hadoop's policies: `FIFO-1`, `FAIR-1` and `CAP-1` onwards. They
 * may call the factory with an object of options, and each clause names those that it uses.
 */
export const schedulerProfiles: Readonly<Record<SchedulerProfile, SchedulerSpec>> = {
  fifo: specOf('FIFO scheduler', fifoClauses, fifoDetailClauses),
  fair: specOf(
    'Fair scheduler',
    fairClauses,
    fairTimingClauses,
    fairDetailClauses,
    fairTimingDetailClauses,
  ),
  capacity: specOf('Capacity scheduler', capacityClauses, capacityDetailClauses),
};

/** The options of {@link schedulerSuite}: those of every suite, and a profile. */
export interface SchedulerSuiteOptions extends SuiteOptions<SchedulerFactory> {
  /** Also check it against one of {@link schedulerProfiles}. */
  readonly profile?: SchedulerProfile;
}

/**
 * Declares one test for each clause of {@link schedulerSpec}, and of the profile if there is one.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { schedulerSuite } from '@howdah/conformance/scheduler';
 * import factory from './my-scheduler.js';
 *
 * schedulerSuite({ test, factory });
 * ```
 *
 * @see [The SCHED clauses](manual:spec/scheduler#clauses)
 * @see [Checking an adapter](manual:conformance)
 */
export function schedulerSuite({ profile, ...options }: SchedulerSuiteOptions): void {
  if (profile !== undefined && !Object.hasOwn(schedulerProfiles, profile)) {
    const known = Object.keys(schedulerProfiles).join(', ');
    throw new HowdahError('INVALID_ARGUMENT', `There is no profile "${profile}". Use ${known}.`);
  }
  declareSuite(schedulerSpec, options);
  if (profile) declareSuite(schedulerProfiles[profile], options);
  declareSuite(schedulerStage, options);
}
