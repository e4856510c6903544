import { existsSync } from 'node:fs';
import { topology, type DeclaredKeys } from '@howdah/cluster';
import { HowdahError, type Configuration } from '@howdah/contracts';
import { keepAdapter } from '../folder/adapters.js';
import { nodesOf, type ClusterFolder, type Plan } from '../folder/cluster-folder.js';
import { WORKER_ROLES } from '../roles.js';
import { configure, startKeys, without } from '../settings.js';

const PORTS = ['transport', 'storage', 'scheduler'] as const;
const DEFAULT_NODES = 3;

/**
 * The size, the keys and the adapters of a cluster. Whatever is left out stays as it was at the
 * last start.
 */
export interface ClusterShape {
  /** How many nodes, each a DataNode and a TaskTracker; 3 at first. */
  readonly nodes?: number;
  /** How many racks; 2 at first. */
  readonly racks?: number;
  /** Configuration keys. An empty value forgets one. */
  readonly conf?: Configuration;
  /** `tcp` at first, or a module. */
  readonly transport?: string;
  /** `disk` at first, `memory`, or a module. */
  readonly storage?: string;
  /** `fifo` at first, `fair`, `capacity`, or a module. */
  readonly scheduler?: string;
}

/**
 * Applies the keys of a shape to `base`. A key with an empty value is removed.
 * @throws `INVALID_ARGUMENT`
 */
export function reconfigure(
  base: Configuration,
  { conf = {} }: ClusterShape,
  declared: DeclaredKeys,
): Configuration {
  const forgotten = Object.keys(conf).filter((key) => conf[key] === '');
  const given = startKeys(without(conf, forgotten, declared), declared);
  return configure(without(base, forgotten, declared), given, declared);
}

/**
 * The plan that `shape` asks for, if the cluster can change to it now.
 * @throws `INVALID_ARGUMENT`
 */
export async function replan(
  folder: ClusterFolder,
  shape: ClusterShape,
  declared: DeclaredKeys,
): Promise<Plan> {
  const old = await folder.readPlan();
  const { nodes = old.nodes ?? DEFAULT_NODES, racks = old.racks } = shape;
  topology(nodes, racks);
  const plan = { ...old, nodes, racks, conf: reconfigure(old.conf, shape, declared) };
  for (const port of PORTS) {
    if (shape[port] !== undefined) plan[port] = await keepAdapter(folder, port, shape[port]);
  }
  checkNoDataIsLost(folder, old, plan);
  const changes = differences(old, plan);
  if (changes.length > 0 && (await isAnyRunning(folder))) {
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `A running cluster cannot change its ${changes.join(', ')}. ` +
        `Stop it with ${folder.command('cluster stop')}, and give this command again.`,
    );
  }
  return plan;
}

/** Refuses a plan under which stored files could no longer be reached. */
function checkNoDataIsLost(folder: ClusterFolder, old: Plan, plan: Plan): void {
  // The new module may be a later version of the old one.
  const isSameKind = [old, plan].every(({ storage }) => storage.endsWith('.mjs'));
  if (old.hasNamespace && plan.storage !== old.storage && !isSameKind) {
    const problem = `This cluster's files are in the storage "${old.storage}".`;
    throw new HowdahError('INVALID_ARGUMENT', `${problem} Try another in a new folder.`);
  }
  const dropped = nodesOf(old).slice(plan.nodes);
  const paths = dropped.flatMap(({ host }) =>
    WORKER_ROLES.map((role) => folder.daemon({ role, host }).path),
  );
  const left = paths.filter((path) => existsSync(path));
  if (left.length === 0) return;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `This cluster has ${old.nodes} nodes, and the last may hold replicas that no other has. To go ` +
      `down to ${plan.nodes}, decommission ${dropped.map(({ host }) => host).join(', ')}, stop the ` +
      `cluster, and remove ${left.join(', ')}.`,
  );
}

/** The changes in `plan` that need a restart of the daemons. */
function differences(old: Plan, plan: Plan): string[] {
  const keys = Object.keys({ ...old.conf, ...plan.conf });
  const racks = nodesOf(plan).map(({ rack }) => rack);
  const isMoved = nodesOf(old).some(({ rack }, index) => rack !== (racks[index] ?? rack));
  return [
    ...keys.filter((key) => old.conf[key] !== plan.conf[key]),
    ...PORTS.filter((port) => old[port] !== plan[port]),
    ...(isMoved ? ['racks'] : []),
  ];
}

async function isAnyRunning(folder: ClusterFolder): Promise<boolean> {
  const states = await Promise.all((await folder.found()).map((daemon) => daemon.inspect()));
  return states.some(({ pid }) => pid !== undefined);
}
