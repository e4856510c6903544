/*
 * A history that a release has written must open in every later one. `v1/` is `/mapred/history` after
 * one word count whose first map attempt failed. It is never changed: a new version gets a new folder.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countersOf, onCluster, short } from '../../../mr-core/test/control/support.js';

const JOB = 'job_202612311544_0001';

test(
  'a JobTracker answers for the job in a history of version 1',
  onCluster({}, async (cluster) => {
    const sample = join(import.meta.dirname, 'v1');
    for (const name of readdirSync(sample))
      await cluster.put(`/mapred/history/${name}`, readFileSync(join(sample, name)));
    await cluster.bounceJobTracker();

    const { jobs } = cluster.user('owner');
    expect(await jobs.list({ all: true })).toMatchObject([{ job: JOB, name: 'count' }]);
    const status = await jobs.status(JOB);
    expect(status).toMatchObject({
      state: 'SUCCEEDED',
      output: { scheme: 'hdfs', path: '/out' },
      failures: [{ host: 'node2', diagnostics: expect.stringContaining('Not yet.') }],
    });
    expect(countersOf(status)).toMatchObject({ MAP_OUTPUT_RECORDS: 6n, REDUCE_INPUT_GROUPS: 4n });
    const attempts = await jobs.attempts(JOB);
    expect(attempts.map(({ attempt, host, state }) => [short(attempt), host, state])).toEqual([
      ['m_000000_0', 'node2', 'FAILED'],
      ['m_000000_1', 'node1', 'SUCCEEDED'],
      ['r_000000_0', 'node1', 'SUCCEEDED'],
    ]);
  }),
);
