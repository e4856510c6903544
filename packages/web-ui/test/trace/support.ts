import { HowdahError } from '@howdah/contracts';
import { isFirst, never, simulate } from '../../../mr-core/test/control/support.js';
import { payload } from '../../../hdfs-core/test/support/cluster.js';

const KIB = 1024;
const QUICK_DEATH = { 'dfs.heartbeat.interval': '0.25', 'heartbeat.recheck.interval': '250' };

/** Markup, Mermaid and control characters, all in a name that HDFS and jobs accept. */
export const ODD_NAME = '<img src=x onerror=alert(1)>&"\'; #1 %% <!-- \u202e';

/** A trace file's text. */
export const asTrace = (events) =>
  [{ format: 'howdah-trace', version: 1 }, ...events]
    .map((it) => `${JSON.stringify(it)}\n`)
    .join('');

/**
 * The events of the production daemons under several faults. A pipeline loses its second node, a read meets
 * a corrupt replica, and of a job's maps one fails, one hangs and one's output is lost.
 */
export function troubledRun() {
  const isLost = (attempt) => attempt.endsWith('m_000002_0');
  const launcher = (own) => ({
    ...own,
    mapOutput: (attempt, partition) =>
      isLost(attempt)
        ? Promise.reject(new HowdahError('NOT_FOUND', 'It is gone.'))
        : own.mapOutput(attempt, partition),
  });
  return simulate(
    { nodes: 4, slots: { map: 2, reduce: 1 }, launcher, conf: QUICK_DEATH },
    async (cluster) => {
      const writer = await cluster.hdfs.create('/books.txt', { blockSizeBytes: 64 * KIB });
      await writer.write(payload(64 * KIB));
      await writer.close();
      await cluster.pause(1000);

      const appender = await cluster.hdfs.append('/books.txt');
      await appender.write(payload(16 * KIB));
      await appender.sync();
      const victim = cluster.events('pipeline.opened').at(-1).hosts[1];
      await cluster.pause(1000);
      cluster.host(victim).kill();
      await appender.write(payload(16 * KIB));
      await appender.close();
      await cluster.pause(4000);
      await cluster.pause(3000);
      await (
        await cluster.startDataNode(victim)
      ).ready;
      await cluster.pause(3000);

      const [{ file, hosts }] = await cluster.blocksOf('/books.txt');
      cluster.disk(hosts[0]).flipBit(file, 40 * KIB);
      await cluster.get('/books.txt', {}, cluster.client({ host: hosts[0] }));

      await cluster.startSecondary();
      await cluster.pause(3000);

      const job = cluster.wordCount(
        async (context) => {
          await cluster.pause(800 + 170 * (context.partition % 5));
          if (context.partition === 1 && isFirst(context)) throw new Error('Bad record.');
          if (context.partition === 4 && isFirst(context)) await never();
        },
        () => cluster.pause(600),
      );
      const conf = { 'howdah.speculative.lag.ms': '3000', 'mapred.job.name': 'wordcount' };
      await cluster.runJob(job, { maps: 12, reducers: 2, conf });
      await cluster.pause(1000);
      return { events: [...cluster.sim.events], victim, corrupt: hosts[0], cluster };
    },
  );
}

/** The steps of a sequence as lines, such as `Client > NameNode: addBlock`. `!` marks a failure. */
export function transcript({ steps }) {
  const nameOf = ({ role, detail }) =>
    /^(DataNode|TaskTracker)$/.test(role) ? detail.split(' ')[0] : role;
  return steps.map(({ from, to, kind, label }) => {
    const route = from === to ? nameOf(from) : `${nameOf(from)} > ${nameOf(to)}`;
    return `${kind === 'failure' ? '! ' : ''}${route}: ${label}`;
  });
}

/** Events from their bodies, a millisecond apart. */
export const inOrder = (...bodies) =>
  bodies.map((body, timeMs) => ({ timeMs, source: 'test', ...body }));

/** About `count` events of a job on `hosts` hosts, in which each map writes a file. */
export function busyRun(count, hosts = 12) {
  const job = 'job_202601010000_0001';
  const idOf = (type, n) =>
    `${job.replace('job', 'attempt')}_${type}_${String(n).padStart(6, '0')}_0`;
  const reduce = idOf('r', 0);
  const assigned = { type: 'attempt.assigned', locality: 'anywhere' };
  const bodies: object[] = [
    { type: 'job.submitted', job, name: 'busy', user: 'owner', maps: count / 10, reduces: 1 },
    { ...assigned, attempt: reduce, host: 'node0', reason: 'it is the only one' },
  ];
  for (let n = 0; n < count / 10; n++) {
    const [attempt, host, path, stream] = [idOf('m', n), `node${n % hosts}`, `/file${n}`, `s${n}`];
    const block = { block: n, generation: n };
    const targets = [{ host, rack: `/rack${n % 3}`, reason: "the writer's own node" }];
    bodies.push(
      { ...assigned, attempt, host, reason: `it is number ${n}` },
      { type: 'file.opened', stream, path, by: 'create' },
      { type: 'block.allocated', ...block, path, targets, passedOver: [] },
      { type: 'pipeline.opened', ...block, stream, hosts: [host], offset: 0 },
      { type: 'block.committed', ...block, path, sizeBytes: 100 },
      { type: 'file.closed', stream, path },
      { type: 'map.spilled', attempt, spill: 0, records: 1, sizeBytes: 9 },
      { type: 'attempt.ended', attempt, state: 'SUCCEEDED' },
      { type: 'shuffle.copied', attempt: reduce, from: attempt, sizeBytes: 9, to: 'memory' },
      { type: 'fault.injected', fault: 'slow-disk', target: host },
    );
  }
  return bodies.map((body, timeMs) => ({ timeMs, source: 'test', ...body }));
}
