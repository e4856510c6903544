import { HowdahError } from '@howdah/contracts';
import { childProcessLauncher, inProcessDiskLauncher } from '@howdah/launcher-process';
import { compileAdapter, importAdapter, loadAdapter, resolveAdapter } from '@howdah/loader';
import type { Clause, Spec } from './clause.js';
import { hdfsFixture, localFixture } from './file-system/fixtures.js';
import { fileSystemStage } from './file-system/stage.js';
import { fileSystemSpec } from './file-system/suite.js';
import { launcherStage } from './launcher/stage.js';
import { launcherSpec } from './launcher/suite.js';
import { schedulerStage } from './scheduler/stage.js';
import { schedulerProfiles, schedulerSpec, type SchedulerProfile } from './scheduler/suite.js';
import { storageStage } from './storage/stage.js';
import { storageSpec } from './storage/suite.js';
import { transportStage } from './transport/stage.js';
import { transportSpec } from './transport/suite.js';

/** A port, as `howdah conform` names it. */
export type PortName = 'transport' | 'storage' | 'scheduler' | 'filesystem' | 'launcher';

/** A clause of any port, with the spec that runs it. */
export interface PortClause {
  /** Its `open` makes the clause's subject. */
  readonly spec: Spec<unknown, unknown>;
  readonly clause: Clause<unknown>;
}

const specs = {
  transport: [transportSpec, transportStage],
  storage: [storageSpec, storageStage],
  scheduler: [schedulerSpec, schedulerStage],
  filesystem: [fileSystemSpec, fileSystemStage],
  launcher: [launcherSpec, launcherStage],
} as const;

/** The built-in adapters, for the two ports that a cluster does not choose by name. */
const builtIn = {
  filesystem: new Map<string, unknown>([
    ['local', localFixture],
    ['hdfs', hdfsFixture],
  ]),
  launcher: new Map<string, unknown>([
    ['in-process', inProcessDiskLauncher],
    ['child-process', childProcessLauncher],
  ]),
};

/**
 * A port's whole suite in order: its own clauses, those of a profile, and the last stage.
 * @throws `INVALID_ARGUMENT` for a profile of anything but a scheduler.
 */
export function clausesOf(port: PortName, profile?: SchedulerProfile): PortClause[] {
  if (profile && port !== 'scheduler') {
    throw new HowdahError('INVALID_ARGUMENT', `Only a scheduler has a profile, not a ${port}.`);
  }
  const [own, stage] = specs[port];
  const all = [
    own,
    ...(profile ? [schedulerProfiles[profile]] : []),
    stage,
  ] as PortClause['spec'][];
  return all.flatMap((spec) => spec.clauses.map((clause) => ({ spec, clause })));
}

/** Turns what a user typed into a specifier that {@link loadFactory} takes in any process. */
export async function resolveAdapterModule(
  port: PortName,
  name: string,
  directory: string,
): Promise<string> {
  if (port !== 'filesystem' && port !== 'launcher') return resolveAdapter(port, name, directory);
  if (builtIn[port].has(name)) return name;
  return compileAdapter({ kind: port, name, ours: [...builtIn[port].keys()] }, directory);
}

/** Imports an adapter's module, and resolves to its factory. */
export async function loadFactory(port: PortName, specifier: string): Promise<unknown> {
  if (specifier.startsWith('file:')) return importAdapter(port, specifier);
  if (port !== 'filesystem' && port !== 'launcher') return loadAdapter(port, specifier);
  return builtIn[port].get(specifier);
}
