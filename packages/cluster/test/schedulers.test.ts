import { capacity } from '@howdah/scheduler-capacity';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { describe, expect, test } from 'vitest';
import { counted, onCluster, simulate } from '../../mr-core/test/control/support.js';

const strict = { 'mapred.map.max.attempts': '1', 'mapred.reduce.max.attempts': '1' };
const isReduce = ({ attempt }) => attempt.includes('_r_');
const slowly = (cluster, durationMs) => cluster.wordCount(() => cluster.pause(durationMs));

describe.each(Object.entries({ fifo, fair, capacity }))('under %s', (_, scheduler) => {
  test(
    'two jobs on one slot of each type finish, though a map output is lost during the shuffle',
    onCluster({ scheduler, nodes: 1, slots: { map: 1, reduce: 1 } }, async (cluster) => {
      const first = cluster.runJob(slowly(cluster, 1000), { maps: 4 });
      await cluster.next('attempt.started', isReduce);
      const conf = { 'mapred.job.priority': 'HIGH' };
      const second = cluster.runJob(slowly(cluster, 1000), { maps: 2, output: '/out2', conf });
      await cluster.next('attempt.ended');
      cluster.host('node1-tt').kill();
      await cluster.startTaskTracker('node1');
      await Promise.all([first, second]);
      expect(cluster.events('map.output-lost')).not.toEqual([]);
      expect([await cluster.tree(), await cluster.tree('/out2')]).toEqual([counted(4), counted(2)]);
    }),
  );

  test(
    'a task that fits nowhere is refused, and one that takes a whole tracker gets its turn',
    onCluster(
      {
        scheduler,
        conf: { 'mapred.cluster.map.memory.mb': '1024', 'mapred.cluster.reduce.memory.mb': '1024' },
      },
      async (cluster) => {
        const small = cluster.runJob(slowly(cluster, 1000), { maps: 12 });
        const run = (output, conf) => cluster.runJob(cluster.wordCount(), { output, conf });
        await expect(run('/huge', { 'mapred.job.reduce.memory.mb': '8192' })).rejects.toThrow(
          /needs 8192 MiB, but the largest TaskTracker offers 2048/,
        );
        await Promise.all([small, run('/large', { 'mapred.job.map.memory.mb': '2048' })]);
        expect([await cluster.tree(), await cluster.tree('/large')]).toEqual([
          counted(12),
          counted(3),
        ]);
      },
    ),
  );

  test(
    'the maps of a small job are not kept waiting for their one local node',
    onCluster({ scheduler, nodes: 6, conf: { 'dfs.replication': '1' } }, async (cluster) => {
      const running = cluster.runJob(slowly(cluster, 5000), { maps: 6 });
      await cluster.next('job.state', ({ state }) => state === 'RUNNING');
      await cluster.pause(1600);
      expect(cluster.events('attempt.assigned').filter((event) => !isReduce(event))).toHaveLength(
        6,
      );
      await running;
    }),
  );
});

test('preemption kills attempts without failing them, and both jobs are right', () => {
  const pools = { urgent: { minMaps: 2, minSharePreemptionTimeoutMs: 2000 } };
  const scheduler = () => fair({ preemption: true, preemptionIntervalMs: 0, pools });
  return simulate({ scheduler, nodes: 2 }, async (cluster) => {
    // The last split begins no line, so four of the five maps take long.
    const long = cluster.runJob(slowly(cluster, 30_000), { maps: 5, conf: strict });
    await cluster.pause(5000);
    const conf = { 'mapred.fairscheduler.pool': 'urgent' };
    await cluster.runJob(slowly(cluster, 1000), { maps: 2, output: '/urgent', conf });
    expect(cluster.events('job.state').filter(({ state }) => state === 'SUCCEEDED')).toHaveLength(
      1,
    );

    expect((await long).failures).toEqual([]);
    expect(
      cluster.events('attempt.ended').filter(({ state }) => state !== 'SUCCEEDED'),
    ).toMatchObject([{ state: 'KILLED' }, { state: 'KILLED' }]);
    expect(cluster.events('attempt.doomed')[0].reason).toMatch(/preempted: .* pool urgent starved/);
    expect([await cluster.tree(), await cluster.tree('/urgent')]).toEqual([counted(5), counted(2)]);
  });
});

describe("capacity's queues", () => {
  const scheduler = () => capacity({ queues: { labs: { capacity: 40 }, staff: { capacity: 60 } } });
  const inLabs = { 'mapred.job.queue.name': 'labs' };

  test(
    "are the JobTracker's queues, without being named twice",
    onCluster({ scheduler }, async (cluster) => {
      await expect(cluster.runJob(cluster.wordCount())).rejects.toThrow('one of: labs, staff');
      await cluster.runJob(cluster.wordCount(), { conf: inLabs });
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test('must agree with mapred.queue.names if that is set', async () => {
    const conf = { 'mapred.queue.names': 'labs' };
    await expect(simulate({ scheduler, conf }, () => undefined)).rejects.toThrow(
      `mapred.queue.names is "labs", but the scheduler's queues are "labs,staff"`,
    );
  });

  test(
    'that are gone after a restart fail their jobs, which would wait for ever',
    onCluster({ scheduler }, async (cluster) => {
      const running = cluster.runJob(slowly(cluster, 5000), { conf: inLabs });
      await cluster.next('attempt.started');
      cluster.scheduler = capacity;
      await cluster.bounceJobTracker();
      await expect(running).rejects.toThrow('There is no queue "labs"');
    }),
  );
});
