import { HowdahError } from '@howdah/contracts';
import { childProcessLauncher, inProcessDiskLauncher } from '@howdah/launcher-process';
import { compileAdapter, importAdapter, loadAdapter, resolveAdapter } from '@howdah/loader';
import type { Clause, Spec } from './clause.js';
import * as stages from './cluster/stages.js';
import { hdfsFixture, localFixture } from './file-system/fixtures.js';
import { fileSystemSpec } from './file-system/index.js';
import { launcherSpec } from './launcher/index.js';
import { schedulerProfiles, schedulerSpec, type SchedulerProfile } from './scheduler/index.js';
import { storageSpec } from './storage/index.js';
import { transportSpec } from './transport/index.js';

/** A port, as `howdah conform` names it. */
export type PortName = 'transport' | 'storage' | 'scheduler' | 'filesystem' | 'launcher';

/** A clause of any port, with the spec that runs it. */
export interface PortClause {
  /** Makes its subject. */
  readonly spec: Spec<unknown, unknown>;
  /** The clause. */
  readonly clause: Clause<unknown>;
}

const specs = {
  transport: [transportSpec, stages.transportStage],
  storage: [storageSpec, stages.storageStage],
  scheduler: [schedulerSpec, stages.schedulerStage],
  filesystem: [fileSystemSpec, stages.fileSystemStage],
  launcher: [launcherSpec, stages.launcherStage],
} as const;

/** Our own adapters, for the two ports that a cluster does not choose by name. */
const ours = {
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

/** Turns what a user typed into a specifier that {@link loadCandidate} takes in any process. */
export async function resolveCandidate(
  port: PortName,
  name: string,
  directory: string,
): Promise<string> {
  if (port !== 'filesystem' && port !== 'launcher') return resolveAdapter(port, name, directory);
  if (ours[port].has(name)) return name;
  return compileAdapter({ kind: port, name, ours: [...ours[port].keys()] }, directory);
}

/** A candidate's factory. */
export async function loadCandidate(port: PortName, specifier: string): Promise<unknown> {
  if (specifier.startsWith('file:')) return importAdapter(port, specifier);
  if (port !== 'filesystem' && port !== 'launcher') return loadAdapter(port, specifier);
  return ours[port].get(specifier);
}
