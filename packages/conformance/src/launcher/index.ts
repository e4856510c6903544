import type { LauncherFactory } from '@howdah/launcher-process';
import type { Spec } from '../clause.js';
import { launcherStage } from '../cluster/stages.js';
import { declareSuite, type SuiteOptions } from '../suite.js';
import { keepingClauses } from './keeping.js';
import { killingClauses } from './killing.js';
import { runningClauses } from './running.js';
import { openLauncher, type LauncherSubject } from './subject.js';
import { umbilicalClauses } from './umbilical.js';

/** What a `TaskLauncher` promises: the clauses `LAUNCH-1` onwards. */
export const launcherSpec: Spec<LauncherFactory, LauncherSubject> = {
  port: 'TaskLauncher',
  clauses: [...runningClauses, ...umbilicalClauses, ...killingClauses, ...keepingClauses],
  open: openLauncher,
};

/**
 * Declares one test for each clause of {@link launcherSpec}, and one that runs a whole cluster. The
 * attempts must see this machine's temporary folder, where their input and output are.
 */
export function launcherSuite(options: SuiteOptions<LauncherFactory>): void {
  declareSuite(launcherSpec, options);
  declareSuite(launcherStage, options);
}
