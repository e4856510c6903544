import type { LauncherFactory } from '@howdah/launcher-process';
import type { Spec } from '../clause.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { accessClauses } from './access.js';
import { cacheClauses } from './cache.js';
import { cleaningClauses } from './cleaning.js';
import { crashClauses } from './crashes.js';
import { isolationClauses } from './isolation.js';
import { killingClauses } from './killing.js';
import { limitClauses } from './limits.js';
import { logClauses } from './logs.js';
import { modelClause } from './model/clause.js';
import { outputClauses } from './output.js';
import { repeatedCallsClause } from './repeated-calls.js';
import { runningClauses } from './running.js';
import { launcherStage } from './stage.js';
import { openLauncher, type LauncherSubject } from './subject.js';
import { umbilicalClauses } from './umbilical.js';

/** The spec of a `TaskLauncher`: the clauses `LAUNCH-1` onwards. */
export const launcherSpec: Spec<LauncherFactory, LauncherSubject> = {
  port: 'TaskLauncher',
  clauses: [
    ...runningClauses,
    ...umbilicalClauses,
    ...killingClauses,
    ...isolationClauses,
    ...outputClauses,
    ...cleaningClauses,
    ...logClauses,
    ...cacheClauses,
    ...accessClauses,
    ...limitClauses,
    ...crashClauses,
    modelClause,
    repeatedCallsClause,
  ].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true })),
  open: openLauncher,
};

/**
 * Declares one test for each clause of {@link launcherSpec}, and two that run a whole cluster. The
 * attempts must see this machine's temporary folder, where their input and output are.
 *
 * @example
 * ```ts
 * import { test } from 'node:test'; // Or from vitest.
 * import { launcherSuite } from '@howdah/conformance/launcher';
 * import factory from './my-launcher.js';
 *
 * launcherSuite({ test, factory });
 * ```
 *
 * @see [The LAUNCH clauses](manual:spec/launcher#clauses)
 * @see [Checking an adapter](manual:conformance)
 */
export function launcherSuite(options: SuiteOptions<LauncherFactory>): void {
  declareSuite(launcherSpec, options);
  declareSuite(launcherStage, options);
}
