import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { median } from '../report.js';

const HOWDAH = fileURLToPath(new URL('../../dist/howdah.js', import.meta.url));
const WORKLOAD = fileURLToPath(new URL('workload.js', import.meta.url));
const SEEDS = 1000;
const MIN_SEEDS_PER_SECOND = 50;
const NODE_COUNTS = [100, 1000];
/** With ten times the nodes an event costs the same if growth is linear, and ten times if quadratic. */
const MOST_SLOWDOWN = 2;

/** The cases that measure the simulator. */
export const simCases = {
  'sim-seeds': {
    about: `seeds a second of howdah sim, over ${SEEDS} seeds on all cores`,
    figures: seedRate,
  },
  'sim-scale': {
    about: 'simulated time against wall time, and the cost of an event, at 100 and 1,000 nodes',
    figures: costBySize,
  },
};

async function seedRate({ scale, rounds, signal }) {
  const seeds = Math.ceil(SEEDS * scale);
  const rates = [];
  for (let round = 0; round < rounds; round++) {
    const startMs = performance.now();
    await printedBy([HOWDAH, 'sim', '--runs', seeds, '--json'], signal);
    rates.push(seeds / ((performance.now() - startMs) / 1000));
  }
  const what = `${seeds} seeds on ${availableParallelism()} cores`;
  return [{ what, value: median(rates), unit: 'seeds/s', atLeast: MIN_SEEDS_PER_SECOND }];
}

async function costBySize({ scale, rounds, signal }) {
  // A cluster needs a few racks to lose one, and may have at most 1,000 nodes.
  const sizes = NODE_COUNTS.map((count) => Math.max(10, Math.ceil(count * Math.min(1, scale))));
  const results = sizes.map((nodes) => ({ nodes, runs: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { nodes, runs } of results) runs.push(await printedBy([WORKLOAD, nodes], signal));
  }
  const [small, large] = results.map(({ nodes, runs }) => {
    const [{ events, simulatedMs }] = runs;
    const wallMs = median(runs.map((run) => run.wallMs));
    return { nodes, events, pace: simulatedMs / wallMs, eventUs: (1000 * wallMs) / events };
  });
  return [
    ...[small, large].flatMap(({ nodes, events, pace, eventUs }) => [
      { what: `${nodes} nodes: timers, frames and disk calls`, value: events, unit: 'events' },
      { what: `${nodes} nodes: simulated time over wall time`, value: pace, unit: 'times' },
      { what: `${nodes} nodes: the cost of an event`, value: eventUs, unit: 'µs' },
    ]),
    {
      what: `an event at ${large.nodes} nodes against one at ${small.nodes}`,
      value: large.eventUs / small.eventUs,
      unit: 'times the cost',
      atMost: MOST_SLOWDOWN,
    },
  ];
}

/** Runs a program that prints JSON. It rejects if that fails, as `howdah sim` does for a bad seed. */
async function printedBy(args, signal) {
  const { stdout } = await promisify(execFile)(process.execPath, args.map(String), { signal });
  return JSON.parse(stdout);
}
