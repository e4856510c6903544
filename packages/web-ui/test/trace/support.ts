import { HowdahError } from '@howdah/contracts';
import { isFirst, never, simulate } from '../../../cluster/test/control/support.js';
import { payload } from '../../../hdfs-core/test/support/cluster.js';

const KIB = 1024;
const QUICK_DEATH = { 'dfs.heartbeat.interval': '0.1', 'heartbeat.recheck.interval': '500' };

/** Markup, Mermaid and control characters, all in a name that HDFS and jobs accept. */
export const ODD_NAME = '<img src=x onerror=alert(1)>&"\'; #1 %% <!-- \u202e';

/** A trace file's text. */
export const asTrace = (events) =>
  [{ format: 'howdah-trace', version: 1 }, ...events]
    .map((it) => `${JSON.stringify(it)}\n`)
    .join('');

/**
 * The events of the production daemons on a bad day. A pipeline loses its second node, a read meets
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
