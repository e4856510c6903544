import { textOutput } from '@howdah/job-api';
import { credentialsFor, RpcClient } from '@howdah/rpc';
import { Subscription } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { InterTrackerProtocol } from '../../src/protocols.js';
import {
  counted,
  countersOf,
  isFirst,
  JOBTRACKER,
  lateReduces,
  never,
  onCluster,
  short,
  simulate,
  SimulatedCluster,
  strict,
} from './support.js';

const succeeded = ({ state }) => state === 'SUCCEEDED';

describe('a lost tracker', () => {
  const faults = {
    'is killed with its DataNode': (cluster, node) =>
      [node, `${node}-tt`].forEach((host) => cluster.host(host).kill()),
    'loses power': (cluster, node) => cluster.host(`${node}-tt`).losePower(),
    restarts(cluster, node) {
      cluster.host(`${node}-tt`).kill();
      return cluster.startTaskTracker(node);
    },
    async 'is cut off and comes back'(cluster, node) {
      cluster.sim.network.partition(`${node}-tt`);
      await cluster.next('tasktracker.lost');
      cluster.sim.network.heal();
    },
  };

  test.each(Object.keys(faults))(
    'that %s has its finished maps run again, at no cost to the job (MR-21)',
    (fault) =>
      simulate({}, async (cluster) => {
        const startMs = cluster.now();
        const running = cluster.runJob(
          cluster.wordCount(() => cluster.pause(1000)),
          { maps: 9, conf: { ...lateReduces, ...strict } },
        );
        const { attempt } = await cluster.next('attempt.ended', succeeded);
        await faults[fault](cluster, cluster.hostOf.get(attempt));
        const status = await running;

        expect(cluster.events('map.output-lost').map((event) => event.attempt)).toContain(attempt);
        expect(await cluster.tree()).toEqual(counted(9));
        expect([status.failures, countersOf(status).MAP_INPUT_RECORDS]).toEqual([[], 9n]);
        expect(cluster.now() - startMs).toBeLessThan(30_000);
      }),
  );

  test(
    'keeps the finished maps of a job with no reduces (MR-21)',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(
        cluster.wordCount(() => cluster.pause(1000)),
        { maps: 9, reducers: 0 },
      );
      const { attempt } = await cluster.next('attempt.ended', succeeded);
      cluster.host(`${cluster.hostOf.get(attempt)}-tt`).kill();
      await running;
      expect(cluster.events('map.output-lost')).toEqual([]);
      expect(Object.keys(await cluster.tree())).toHaveLength(10);
    }),
  );

  test.each(['succeeds', 'is killed'])(
    'cannot touch the output of a job that %s, though its attempt runs on (MR-11)',
    (end) =>
      simulate({}, async (cluster) => {
        const killer = new AbortController();
        const jobEnded = cluster.next('job.state', ({ state }) => state !== 'RUNNING');
        let lateCreate;
        async function open(target) {
          const [first, ...later] = cluster.events('attempt.assigned');
          if (later.length > 0) return textOutput.open(target);
          cluster.sim.network.partition(`${first.host}-tt`, 'jobtracker');
          if (end === 'is killed') killer.abort();
          return (lateCreate = jobEnded.then(() => textOutput.open(target)));
        }
        const job = {
          map: (_offset, line, { attempt }) => [[line, short(attempt)]],
          output: { open },
        };
        await cluster.runJob(job, { maps: 1, signal: killer.signal }).catch(() => undefined);
        await expect(lateCreate).rejects.toMatchObject({ code: 'NOT_FOUND' });
        expect((await cluster.exists('/out')) && (await cluster.tree())).toEqual(
          end === 'succeeds' && { _SUCCESS: '', 'part-m-00000': 'w00\tm_000000_1\n' },
        );
      }),
  );

  test(
    'cannot commit over the winner, though it had permission (MR-11)',
    onCluster({}, async (cluster) => {
      async function map(_offset, line, { attempt, partition }) {
        if (partition === 1) await cluster.pause(20_000);
        return [[line, short(attempt)]];
      }
      const running = cluster.runJob({ map }, { maps: 2, text: 'w00\nw01\nw02\n' });
      const { attempt } = await cluster.next('attempt.commit-granted', (event) =>
        event.attempt.includes('m_000000'),
      );
      const cutOff = `${cluster.hostOf.get(attempt)}-tt`;
      cluster.sim.network.partition(cutOff, 'master');
      await cluster.pause(100);
      cluster.sim.network.partition(cutOff, 'jobtracker');
      await cluster.next('attempt.ended', (event) => event.attempt.endsWith('m_000000_1'));
      cluster.sim.network.heal('master');
      await cluster.pause(500);
      expect(await cluster.exists(`/out/_temporary/${attempt}`)).toBe(true);
      await running;
      expect((await cluster.tree())['part-m-00000']).toMatch(/^(w0\d\tm_000000_1\n)+$/);
    }),
  );
});

describe('heartbeats', () => {
  test('get the same answer when repeated, and a launch that they do not mention is made again', async () => {
    const cluster = new SimulatedCluster({ nodes: 1, racks: 1 });
    const rpc = new RpcClient(
      cluster.host('forgetful').environment(),
      credentialsFor(cluster.secret),
    );
    const tracker = {
      host: 'forgetful',
      rack: '/r',
      address: 'forgetful:1',
      life: 'first',
      slots: { map: 1, reduce: 1 },
    };
    const beat = (responseId) =>
      rpc
        .stub(InterTrackerProtocol, JOBTRACKER)
        .heartbeat({ tracker, responseId, attempts: [], fetchFailures: [], jobs: [] });
    const launched = ({ actions }) => actions.map(({ task }) => short(task.attempt));
    await cluster.run(async () => {
      await Promise.all([cluster.startAll(), cluster.startJobTracker()]);
      void cluster.runJob(cluster.wordCount(), { maps: 1, conf: strict });
      await cluster.next('job.state');
      expect(await beat(7)).toEqual({ responseId: 0, actions: [] });
      const first = await beat(0);
      expect(launched(first)).toEqual(['m_000000_0']);
      expect(await beat(0)).toEqual(first);
      expect(launched(await beat(first.responseId))).toEqual(['m_000000_1']);
      expect(cluster.attemptStates()).toEqual({ m_000000_0: 'KILLED' });
    });
  });

  test(
    'whose replies are lost start each attempt once (MR-23)',
    onCluster({}, async (cluster) => {
      cluster.sim.events$.subscribe(({ type, host }) => {
        if (type === 'attempt.assigned') cluster.sim.network.cut('jobtracker', `${host}-tt`);
      });
      await cluster.runJob(cluster.wordCount(), { maps: 6 });
      expect(cluster.events('tasktracker.trouble').length).toBeGreaterThan(0);
      expect(cluster.events('attempt.started')).toHaveLength(7);
      expect(cluster.events('attempt.assigned')).toHaveLength(7);
      expect(await cluster.tree()).toEqual(counted(6));
    }),
  );

  test('are not missed by a JobTracker that has itself stalled', async () => {
    const cluster = new SimulatedCluster();
    let stalledUntilMs = 0;
    /** As after a suspension: whatever falls due meanwhile runs once, and before any message is read. */
    const stallable = (clock) => ({
      now: () => clock.now(),
      schedule(work, delayMs = 0, state) {
        const action = Object.assign(new Subscription(), {
          schedule(next, afterMs = 0) {
            const run = () =>
              cluster.now() < stalledUntilMs
                ? action.schedule(next, stalledUntilMs - cluster.now())
                : work.call(action, next);
            action.add(clock.schedule(run, afterMs));
            return action;
          },
        });
        return action.schedule(state, delayMs);
      },
    });
    await cluster.run(async () => {
      await cluster.startJobTracker((own) => ({ ...own, clock: stallable(own.clock) }));
      await (
        await cluster.startTaskTracker('node1')
      ).ready;
      stalledUntilMs = cluster.now() + 60_000;
      cluster.sim.network.partition('jobtracker');
      await cluster.pause(60_100);
      cluster.sim.network.heal();
      await cluster.pause(15_000);
      expect(cluster.events('tasktracker.lost')).toEqual([]);
      cluster.sim.network.partition('jobtracker');
      expect((await cluster.next('tasktracker.lost')).reason).toBe('it sent no heartbeat for 10 s');
    });
  });
});

describe('blacklists', () => {
  const conf = {
    'mapred.max.tracker.failures': '2',
    'mapred.max.tracker.blacklists': '2',
    'mapred.jobtracker.blacklist.fault-timeout-window': '1',
  };
  const launcher = (own, node) =>
    node === 'node2' ? { ...own, run: () => Promise.reject(new Error('Bad disk.')) } : own;
  const blacklisted = async ({ owner }) =>
    (await owner.jobs.trackers()).filter((one) => one.isBlacklisted).map(({ host }) => host);

  async function runTwoJobs(cluster) {
    for (const output of ['/a', '/b']) {
      const { failures } = await cluster.runJob(
        cluster.wordCount(() => cluster.pause(200)),
        { maps: 12, output },
      );
      // One more may have been under way when the second failed.
      expect([2, 3]).toContain(failures.length);
    }
    expect(cluster.events('job.host-barred').map(({ host }) => host)).toEqual(['node2', 'node2']);
    expect(await blacklisted(cluster)).toEqual(['node2']);
  }

  test(
    'keep one job, and then all, off a bad host until its faults are old (MR-24)',
    onCluster({ conf, launcher }, async (cluster) => {
      await runTwoJobs(cluster);
      expect((await cluster.runJob(cluster.wordCount(), { maps: 12 })).failures).toEqual([]);
      await cluster.next('tasktracker.pardoned');
      expect(await blacklisted(cluster)).toEqual([]);
    }),
  );

  test(
    'forget a tracker that restarts',
    onCluster({ conf, launcher }, async (cluster) => {
      await runTwoJobs(cluster);
      cluster.host('node2-tt').kill();
      await (
        await cluster.startTaskTracker('node2')
      ).ready;
      expect(await blacklisted(cluster)).toEqual([]);
    }),
  );

  test(
    'never leave a job with nowhere to run (MR-24)',
    onCluster({ conf }, async (cluster) => {
      const job = cluster.wordCount(
        ({ attempt }) => !/_[3-9]$/.test(attempt) && Promise.reject(new Error('no')),
      );
      await cluster.runJob(job, { maps: 4 });
      expect(cluster.events('job.host-barred')).toHaveLength(3);
      expect(await cluster.tree()).toEqual(counted(4));
    }),
  );
});

test('a preempted attempt runs again at no cost (MR-15)', () => {
  const scheduler = () => ({
    assign: ({ jobs }) =>
      jobs.flatMap((job) => [
        ...[...job.runningAttempts('map')]
          .filter(isFirst)
          .map(({ attempt }) => ({ action: 'preempt', attempt, reason: 'its turn is over' })),
        ...[...job.candidates('map')].map(({ task }) => ({
          action: 'launch',
          task,
          reason: 'its turn',
        })),
      ]),
  });
  return simulate({ scheduler }, async (cluster) => {
    await cluster.runJob(
      cluster.wordCount((context) => isFirst(context) && never()),
      { maps: 1, reducers: 0, conf: strict },
    );
    expect(cluster.events('attempt.ended')[0]).toMatchObject({
      state: 'KILLED',
      diagnostics: 'It was preempted: its turn is over',
    });
  });
});
