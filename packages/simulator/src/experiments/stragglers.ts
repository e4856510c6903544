import { jobOf } from '@howdah/contracts';
import { seededRandom } from '../random.js';
import type { SimulatedCluster } from '../scenario/simulated-cluster.js';
import { putBlocks, CLUSTER, startCluster, timedJob } from './setup.js';

const MAPS = CLUSTER.nodes * CLUSTER.mapSlots;
const MAP_MS = 60_000;
const HEARTBEAT_MS = 10_000;
const SLOW_NODES = 5;
const SLOWDOWNS = [1, 2, 4, 8] as const;

/** The measurements from one run of the straggler experiment's job. */
export interface StragglerRun {
  /** The time from submission to success. */
  readonly jobSeconds: number;
  /** How many attempts there were beyond one for each map. */
  readonly extraAttempts: number;
  /** When each map was done, in order. */
  readonly doneSeconds: readonly number[];
}

/** The result of {@link stragglerExperiment}. */
export interface StragglerResult {
  readonly seed: number;
  readonly cluster: typeof CLUSTER;
  readonly maps: number;
  readonly slowNodes: number;
  /** A pair of runs for each `slowdown`: how many times as long those nodes take. */
  readonly rows: readonly {
    readonly slowdown: number;
    readonly without: StragglerRun;
    readonly speculating: StragglerRun;
  }[];
}

/**
 * Runs one job with a few slow nodes, with and without speculative execution, at each slowdown.
 * @param slowdowns - How many times as long those nodes take, for each pair of runs.
 */
export async function stragglerExperiment(
  seed = 1,
  slowdowns: readonly number[] = SLOWDOWNS,
): Promise<StragglerResult> {
  const cluster = await startCluster(seed, HEARTBEAT_MS);
  const random = seededRandom(seed).fork('workload');
  const slowNodes = random.shuffle(cluster.nodes).slice(0, SLOW_NODES);
  const mapsMs = Array.from({ length: MAPS }, () => MAP_MS * random.between(0.9, 1.1));
  await cluster.run(putBlocks(cluster, '/in', MAPS));

  const rows: StragglerResult['rows'][number][] = [];
  for (const slowdown of slowdowns) {
    for (const { host } of slowNodes) cluster.slow(host, slowdown);
    const without = await runOnce(cluster, mapsMs, false);
    rows.push({ slowdown, without, speculating: await runOnce(cluster, mapsMs, true) });
  }
  return { seed, cluster: CLUSTER, maps: MAPS, slowNodes: SLOW_NODES, rows };
}

async function runOnce(
  cluster: SimulatedCluster,
  mapsMs: readonly number[],
  speculates: boolean,
): Promise<StragglerRun> {
  const { clock } = cluster.sim;
  const startMs = clock.now();
  const { job } = await cluster.run(
    cluster.runJob({
      job: timedJob(cluster, ({ partition }) => mapsMs[partition]!),
      input: '/in',
      output: `/out/${startMs}`,
      conf: { 'mapred.map.tasks.speculative.execution': String(speculates) },
    }),
  );
  const isOwn = ({ attempt }: { attempt: string }): boolean => jobOf(attempt) === job;
  const done = cluster
    .eventsOf('attempt.ended')
    .filter((event) => isOwn(event) && event.state === 'SUCCEEDED');
  return {
    jobSeconds: (clock.now() - startMs) / 1000,
    extraAttempts: cluster.eventsOf('attempt.assigned').filter(isOwn).length - mapsMs.length,
    doneSeconds: done.map(({ timeMs }) => (timeMs - startMs) / 1000),
  };
}
