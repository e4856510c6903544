import { jobOf } from '@howdah/mr-core';
import { seededRandom } from '../random.js';
import type { SimulatedCluster } from '../scenario/simulated-cluster.js';
import { putBlocks, RIG, startRig, timedJob } from './rig.js';

const MAPS = RIG.nodes * RIG.mapSlots;
const MAP_MS = 60_000;
const HEARTBEAT_MS = 10_000;
const SLOW_NODES = 5;
const SLOWDOWNS = [1, 2, 4, 8] as const;

/** One run of the job. */
export interface StragglerRun {
  /** The time from submission to success. */
  readonly jobSeconds: number;
  /** How many attempts there were beyond one for each map. */
  readonly extraAttempts: number;
  /** When each map was done, in order. */
  readonly doneSeconds: readonly number[];
}

/** What {@link stragglerExperiment} found. */
export interface StragglerResult {
  /** What replays it. */
  readonly seed: number;
  /** The cluster. */
  readonly cluster: typeof RIG;
  /** How many maps the job has. */
  readonly maps: number;
  /** How many nodes are slow. */
  readonly slowNodes: number;
  /** A pair of runs for each `slowdown`: how many times as long those nodes take. */
  readonly rows: readonly {
    readonly slowdown: number;
    readonly without: StragglerRun;
    readonly speculating: StragglerRun;
  }[];
}

/**
 * Runs one job while a few nodes are ever slower, with speculative execution and without.
 * @param slowdowns - How many times as long those nodes take, for each pair of runs.
 */
export async function stragglerExperiment(
  seed = 1,
  slowdowns: readonly number[] = SLOWDOWNS,
): Promise<StragglerResult> {
  const cluster = await startRig(seed, HEARTBEAT_MS);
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
  return { seed, cluster: RIG, maps: MAPS, slowNodes: SLOW_NODES, rows };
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
