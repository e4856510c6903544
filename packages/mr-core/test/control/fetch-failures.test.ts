import { HowdahError } from '@howdah/contracts';
import { describe, expect, test } from 'vitest';
import { counted, countersOf, lateReduces, onCluster, short, simulate, strict } from './support.js';

describe('map output that cannot be copied', () => {
  const damages = {
    lost: () => Promise.reject(new HowdahError('NOT_FOUND', 'It is gone.')),
    async corrupt({ sizeBytes, chunks }) {
      const all = [];
      for await (const chunk of chunks) all.push(chunk);
      const bytes = Buffer.concat(all);
      bytes[2] ^= 1;
      return { sizeBytes, chunks: [bytes] };
    },
  };
  const damaging = (isDamaged, damage) => (own) => ({
    ...own,
    mapOutput: (attempt, partition) =>
      own.mapOutput(attempt, partition).then(isDamaged(attempt) ? damage : undefined),
  });

  test.each(Object.keys(damages))('is made again within seconds when it is %s (MR-22)', (kind) =>
    simulate(
      { launcher: damaging((attempt) => attempt.endsWith('m_000001_0'), damages[kind]) },
      async (cluster) => {
        const startMs = cluster.now();
        const status = await cluster.runJob(cluster.wordCount(), { conf: strict });
        expect(cluster.now() - startMs).toBeLessThan(3000);
        expect(status.failures.map(({ attempt }) => short(attempt))).toEqual(['m_000001_0']);
        expect(countersOf(status).MAP_INPUT_RECORDS).toBe(3n);
        expect(await cluster.tree()).toEqual(counted(3));
      },
    ),
  );

  test(
    'fails the job in the end if it is always damaged (MR-22)',
    onCluster({ launcher: damaging(() => true, damages.lost) }, async (cluster) => {
      await expect(cluster.runJob(cluster.wordCount(), { maps: 1 })).rejects.toThrow(
        /cannot copy.*It is gone/,
      );
    }),
  );

  test(
    'is blamed on a reduce that can reach nobody',
    onCluster({ nodes: 4 }, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount(), { maps: 8, conf: lateReduces });
      const { host } = await cluster.next('attempt.assigned', ({ attempt }) =>
        attempt.includes('_r_'),
      );
      const others = cluster.nodes.filter((node) => node !== host);
      cluster.sim.network.partition(
        `${host}-tt`,
        others.map((node) => `${node}-tt`),
      );
      await cluster.next('attempt.ended', ({ attempt }) => attempt.includes('_r_'));
      cluster.sim.network.heal();
      const { failures } = await running;
      expect(failures.at(-1)).toMatchObject({
        host,
        diagnostics: expect.stringMatching(/cannot copy from .* which are alive/),
      });
      expect(await cluster.tree()).toEqual(counted(8));
    }),
  );

  /** Gives the last job the first choice, and fills every slot. */
  const lastFirst = () => ({
    assign: ({ jobs, tracker }) =>
      ['reduce', 'map'].flatMap((type) =>
        jobs
          .toReversed()
          .flatMap((job) => [...job.candidates(type)])
          .slice(0, tracker.slots[type].free)
          .map(({ task }) => ({ action: 'launch', task, reason: 'last in' })),
      ),
  });

  test.each([
    ['FIFO', undefined],
    ['last in, first out', lastFirst],
  ])('does not starve two jobs that share one slot of each type, under %s', (_name, scheduler) => {
    const launcher = damaging((attempt) => attempt.endsWith('m_000000_0'), damages.lost);
    return simulate(
      { nodes: 1, racks: 1, slots: { map: 1, reduce: 1 }, launcher, scheduler },
      async (cluster) => {
        const job = cluster.wordCount(() => cluster.pause(500));
        await Promise.all(['/a', '/b'].map((output) => cluster.runJob(job, { output })));
        expect(cluster.events('map.output-lost')).toHaveLength(2);
        expect([await cluster.tree('/a'), await cluster.tree('/b')]).toEqual([
          counted(3),
          counted(3),
        ]);
      },
    );
  });
});
