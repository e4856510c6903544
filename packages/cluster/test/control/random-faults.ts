import { expect } from 'vitest';
import { countersOf, simulate } from './support.js';

const MAPS = 12;
const FAULTY_MS = 40_000;

/** Each fault takes a node, starts at once, and returns the way to end it. */
const faults = {
  killTracker: (cluster, node) => outage(cluster, [`${node}-tt`], 'kill'),
  killNode: (cluster, node) => outage(cluster, [node, `${node}-tt`], 'crash'),
  unplugNode: (cluster, node) => outage(cluster, [node, `${node}-tt`], 'losePower'),
  killJobTracker: (cluster) => outage(cluster, ['jobtracker'], 'kill'),
  unplugJobTracker: (cluster) => outage(cluster, ['jobtracker'], 'losePower'),
  crashNameNode: (cluster) => outage(cluster, ['master'], 'crash'),
  killEveryDataNode: (cluster) => outage(cluster, cluster.nodes, 'kill'),
  isolateTracker: ({ sim }, node) => partition(sim, `${node}-tt`),
  hideTracker: ({ sim }, node) => partition(sim, `${node}-tt`, 'jobtracker'),
  isolateJobTracker: ({ sim }) => partition(sim, 'jobtracker'),
  slowTracker({ sim, slowNodes }, node) {
    sim.network.slow(`${node}-tt`, 300);
    slowNodes.add(node);
    return () => {
      sim.network.slow(`${node}-tt`, 1);
      slowNodes.delete(node);
    };
  },
  loseReplies({ sim }, node) {
    const losing = sim.network.deliveries$.subscribe(({ from, to }) => {
      const isCaller = from === `${node}-tt` || from === 'laptop';
      if (to === 'jobtracker' && isCaller && sim.random.next() < 0.1) sim.network.cut(from, to);
    });
    return () => losing.unsubscribe();
  },
};

function outage(cluster, hosts, verb) {
  const victims = hosts.filter((host) => cluster.host(host).isUp);
  for (const host of victims) cluster.host(host)[verb]();
  return () => {
    for (const host of victims) {
      if (host === 'master') void cluster.startNameNode();
      else if (host === 'jobtracker') void cluster.startJobTracker();
      else if (host.endsWith('-tt')) void cluster.startTaskTracker(host.slice(0, -3));
      else void cluster.startDataNode(host);
    }
  };
}

function partition(sim, host, others?) {
  sim.network.partition(host, others);
  return () => sim.network.heal(host);
}

/** Runs a job with reduces and one without, side by side, while `disturb` does its worst. */
function runJobs(seed, disturb) {
  return simulate(
    { seed, nodes: 4, conf: { 'howdah.speculative.lag.ms': '4000' } },
    async (cluster) => {
      cluster.slowNodes = new Set();
      const work = ({ attempt }) =>
        cluster.pause(cluster.slowNodes.has(cluster.hostOf.get(attempt)) ? 15_000 : 1500);
      const job = cluster.wordCount(work, work);
      const running = Promise.all(
        [3, 0].map((reducers) =>
          cluster.runJob(job, { maps: MAPS, reducers, output: `/out/${reducers}` }),
        ),
      );
      await cluster.next('job.submitted');
      const [statuses] = await Promise.all([running, disturb(cluster)]);
      // Whatever was held up arrives now, and must change nothing.
      await cluster.pause(3000);
      const counts = statuses
        .map(countersOf)
        .map((all) => [all.MAP_INPUT_RECORDS, all.MAP_OUTPUT_RECORDS, all.REDUCE_INPUT_RECORDS]);
      const attempts = cluster.events('attempt.assigned').map(({ attempt }) => attempt);
      expect(new Set(attempts).size, 'distinct attempt ids').toBe(attempts.length);
      return { output: await cluster.tree(), counts, events: cluster.sim.events };
    },
  );
}

async function strikeAtRandom(cluster) {
  const pick = (items) => items[Math.floor(cluster.sim.random.next() * items.length)];
  const upTo = (limitMs) => cluster.pause(Math.floor(limitMs * cluster.sim.random.next() ** 2));
  async function strike() {
    await upTo(FAULTY_MS / 2);
    const end = pick(Object.values(faults))(cluster, pick(cluster.nodes));
    await upTo(FAULTY_MS / 2);
    end();
  }
  await Promise.all(Array.from({ length: pick([2, 4, 8]) }, strike));
}

let undisturbed;

/** Expects the faults that `seed` picks to change neither output nor counters. Resolves to the events. */
export async function expectToSurvive(seed) {
  const expected = await (undisturbed ??= runJobs(0, () => undefined));
  const { output, counts, events } = await runJobs(seed, strikeAtRandom);
  expect(Object.keys(expected.output)).toHaveLength(3 + MAPS + 2);
  expect({ output, counts }).toEqual({ output: expected.output, counts: expected.counts });
  return events;
}
