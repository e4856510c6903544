// Prints what it costs to simulate `argv[2]` nodes that start, store a block each, run a map each
// and lose a rack. The work for each node is the same at any size.
import { SimulatedCluster } from '../../dist/simulator.js';

const LINE = 'to be or not to\n';
const MAP_MS = 5000;
/** Long enough for the NameNode to find the rack dead, and to copy its blocks. */
const RECOVERY_MS = 45_000;
const WARM_UP_NODES = 100;
const conf = {
  // A reader locates ten blocks ahead. At the usual size of a block, that would be the whole file.
  'dfs.read.prefetch.size': String(10 * LINE.length),
  // Hadoop's own heartbeats. Howdah's are quicker, to suit a few nodes on a laptop.
  'dfs.heartbeat.interval': '3',
  'mapreduce.jobtracker.heartbeat.interval.min': '3000',
};

async function work(cluster) {
  const { length } = cluster.nodes;
  await cluster.start();
  await cluster.put('/in', LINE.repeat(length), { blockSizeBytes: LINE.length });
  const job = {
    async map(_offset, line, context) {
      await cluster.work(context, MAP_MS);
      return [['lines', line === LINE.trim() ? 1 : 0]];
    },
    reduce: (key, ones) => [[key, [...ones].reduce((a, b) => a + b)]],
  };
  await cluster.runJob({ job, input: '/in', output: '/out' });
  cluster.loseRack('/rack1');
  await cluster.sleep(RECOVERY_MS);
  const output = await cluster.cat('/out/part-r-00000');
  if (output !== `lines\t${length}\n`) throw new Error(`The job's output is wrong: ${output}`);
}

async function measure(nodes) {
  const startMs = performance.now();
  const cluster = new SimulatedCluster({ nodes, racks: 10, conf });
  let [events, isDone] = [0, false];
  const working = work(cluster).finally(() => (isDone = true));
  // The condition is tested once after each event.
  await Promise.all([working, cluster.runUntil(() => (events++, isDone))]);
  return { events, simulatedMs: cluster.elapsedMs, wallMs: performance.now() - startMs };
}

// Otherwise the small cluster would pay for compiling the code, and make the large one look faster.
await measure(WARM_UP_NODES);
console.log(JSON.stringify(await measure(Number(process.argv[2]))));
