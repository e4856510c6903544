// The runs behind the manual's diagrams: the production daemons, on the simulator.
import { simulateCluster } from '@howdah/simulator';
import { AttemptTimeline, findSequences, defaultSequence, toSvg } from '@howdah/web-ui/views';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { findIncidents } from '../../packages/web-ui/src/trace/model/incidents.js';
import { findFiles } from '../../packages/web-ui/src/trace/model/replicas.js';
import { FileReplicas } from '../../packages/web-ui/src/trace/views/file-replicas.js';

const KIB = 1024;
const BLOCK = { blockSizeBytes: 256 * KIB };

const hdfs = () => simulateCluster({ nodes: 4, mapReduce: false });
const sequenceOf = (events, kind) => toSvg(defaultSequence(findSequences(events, kind)));
/** A view's chart, without the buttons and the panel that a page puts around it. */
const chartOf = (view, props) => /<svg.*<\/svg>/s.exec(renderToString(h(view, props)))[0];

/** Counts words in a file of `maps` blocks. Each map takes about two seconds, and each reduce one. */
async function startWordCount(cluster, maps, reducers) {
  const line = `${'a rose is a rose'.padEnd(KIB - 1)}\n`;
  await cluster.run(cluster.put('/books', line.repeat(maps), { blockSizeBytes: KIB }));
  const job = {
    name: 'wordcount',
    setupMap: (context) => cluster.work(context, 1600 + 300 * (context.partition % 4)),
    map: (_offset, text) => text.match(/\S+/g).map((word) => [word, 1]),
    reduce: (word, ones) => [[word, [...ones].length]],
    cleanupReduce: (context) => cluster.work(context, 1000),
  };
  return { ended: cluster.runJob({ job, input: '/books', output: '/counts', reducers }) };
}

/** What draws each diagram, by the name of its file. */
export const scenarios = {
  async write() {
    const cluster = await hdfs();
    await cluster.run(cluster.put('/books', new Uint8Array(200 * KIB), BLOCK));
    return sequenceOf(cluster.events, 'write');
  },

  async 'write-recovery'() {
    const cluster = await hdfs();
    await cluster.run(async () => {
      const file = await cluster.hdfs.create('/books', BLOCK);
      await file.write(new Uint8Array(64 * KIB));
      await file.sync();
      cluster.crash(cluster.eventsOf('pipeline.opened')[0].hosts[1]);
      await file.write(new Uint8Array(64 * KIB));
      await file.close();
    });
    return sequenceOf(cluster.events, 'write');
  },

  async read() {
    const cluster = await hdfs();
    await cluster.run(async () => {
      await cluster.put('/books', new Uint8Array(400 * KIB), BLOCK);
      const host = await cluster.corrupt('/books', { block: 1 });
      for await (const chunk of cluster.client({ host }).hdfs.read('/books')) void chunk;
    });
    return sequenceOf(cluster.events, 'read');
  },

  async recovery() {
    const cluster = await hdfs();
    await cluster.run(cluster.put('/books', new Uint8Array(400 * KIB), BLOCK));
    await cluster.runFor(5000);
    const [victim] = cluster.eventsOf('pipeline.opened')[0].hosts.slice(-1);
    cluster.crash(victim);
    await cluster.runFor(25_000);
    cluster.restart(victim);
    await cluster.runFor(10_000);
    const { events } = cluster;
    const [file] = findFiles(events);
    const nowMs = cluster.sim.clock.now();
    return chartOf(FileReplicas, { file, incidents: findIncidents(events), nowMs });
  },

  async checkpoint() {
    const cluster = await hdfs();
    await cluster.run(cluster.put('/books', 'a rose is a rose\n'));
    await cluster.run(cluster.checkpoint());
    return sequenceOf(cluster.events, 'checkpoint');
  },

  async submission() {
    const cluster = await simulateCluster();
    await cluster.run((await startWordCount(cluster, 1, 1)).ended);
    return sequenceOf(cluster.events, 'submission');
  },

  async shuffle() {
    const cluster = await simulateCluster({ conf: { 'mapred.inmem.merge.threshold': '3' } });
    await cluster.run((await startWordCount(cluster, 4, 1)).ended);
    return sequenceOf(cluster.events, 'shuffle');
  },

  async speculation() {
    const conf = { 'howdah.speculative.lag.ms': '5000' };
    const cluster = await simulateCluster({ nodes: 4, slots: { map: 1, reduce: 1 }, conf });
    const { ended } = await startWordCount(cluster, 10, 1);
    cluster.slow('node4', 20);
    await cluster.run(ended);
    return chartOf(AttemptTimeline, { events: cluster.events });
  },

  async 'lost-node'() {
    const conf = { 'mapred.tasktracker.expiry.interval': '4000' };
    const cluster = await simulateCluster({ slots: { map: 2, reduce: 1 }, conf });
    const { ended } = await startWordCount(cluster, 18, 2);
    await cluster.runFor(3200);
    cluster.crash('node3');
    await cluster.run(ended);
    return chartOf(AttemptTimeline, { events: cluster.events });
  },
};
