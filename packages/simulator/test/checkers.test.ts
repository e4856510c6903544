/*
 * Each checker finds the violation that it is for. `npm run test:bugs` shows the same on real bugs.
 */
import { simulateCluster } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { watchCommits } from '../src/campaign/checkers/commits.js';
import { watchDaemons } from '../src/campaign/checkers/errors.js';
import { checkFiles } from '../src/campaign/checkers/files.js';
import { watchIds } from '../src/campaign/checkers/ids.js';
import { watchLostMaps } from '../src/campaign/checkers/lost-maps.js';
import { checkQuota } from '../src/campaign/checkers/quotas.js';
import { findReplicaProblem, listEntries } from '../src/campaign/checkers/replicas.js';
import { watchSlots } from '../src/campaign/checkers/slots.js';

const [first, second] = [0, 1].map((n) => `attempt_1_1_m_000000_${n}`);
const submitted = { type: 'job.submitted', job: 'job_1_1', reduces: 1 };
const assigned = (attempt) => ({ type: 'attempt.assigned', attempt, host: 'node1' });
const granted = (attempt) => ({ type: 'attempt.commit-granted', attempt });
const succeeded = (attempt) => ({ type: 'attempt.ended', attempt, state: 'SUCCEEDED' });
const lost = { type: 'tasktracker.lost', host: 'node1' };
const published = (attempt) => ({
  type: 'namespace.changed',
  operation: 'rename',
  path: `/out/_temporary/${attempt}/part-m-00000`,
});

test.each([
  [/while .*_0 still may/, watchCommits(), [granted(first), granted(second)]],
  [/the successful attempt is .*_0/, watchCommits(), [succeeded(first), published(second)]],
  [/before every reduce/, watchCommits(), [submitted, succeeded(first), published(first)]],
  [/submitted for the second time/, watchIds(), [submitted, submitted]],
  [/1 map slots of node1 hold/, watchSlots({ map: 1 }), [assigned(first), assigned(second)]],
  [
    /not run again/,
    watchLostMaps(),
    [submitted, assigned(first), succeeded(first), lost, assigned(second)],
  ],
  [/Oops/, watchDaemons, [{ type: 'daemon.failed', reason: 'Oops.' }]],
])('an event checker throws at the last event, and no sooner: %s', (problem, watch, events) => {
  for (const event of events.slice(0, -1)) watch(event);
  expect(() => watch(events.at(-1))).toThrow(problem);
});

test('the final check finds lost, wrong and unwanted files and replicas', async () => {
  const cluster = await simulateCluster({ nodes: 1, mapReduce: false });
  const file = { paths: ['/data/a'], bytes: Uint8Array.of(1, 2, 3), minBytes: 3 };
  const check = (...files) => cluster.run(checkFiles(cluster.hdfs, files));
  const findProblem = async () =>
    (await findReplicaProblem(cluster, await cluster.run(listEntries(cluster)), [file], ['node1']))
      ?.message;
  await cluster.run(cluster.put('/data/a', file.bytes));

  await check(file);
  await expect(check()).rejects.toThrow('never created');
  await expect(check({ ...file, paths: ['/data/b'] })).rejects.toThrow('is missing');
  await expect(check({ ...file, minBytes: 4 })).rejects.toThrow('4 were acknowledged');
  await expect(check({ ...file, bytes: Uint8Array.of(1, 0, 3) })).rejects.toThrow('Byte 1');

  expect(await findProblem()).toBeUndefined();
  await cluster.run(cluster.disksOf('node1')[0].open().create('blk_7'));
  expect(await findProblem()).toMatch('still has blk_7');
  await cluster.run(cluster.corrupt('/data/a'));
  expect(await findProblem()).toMatch('wrong bytes');
});

test('the final check finds a wrong owner, half a concat, and a quota that is lost or exceeded', async () => {
  const cluster = await simulateCluster({ nodes: 1, mapReduce: false });
  const { hdfs } = cluster;
  await cluster.run(cluster.put('/data/a', 'ab'));
  const file = (more) => ({
    paths: ['/data/a'],
    bytes: Buffer.from('abc'),
    minBytes: 2,
    ...more,
  });
  const findProblem = (...files) => cluster.run(checkFiles(hdfs, files));
  await findProblem(file({ owner: 'howdah' }));
  await expect(findProblem(file({ owner: 'writer1' }))).rejects.toThrow('belongs to howdah');
  const target = file({});
  const source = file({ paths: ['/data/b', undefined], joinedTo: target });
  await expect(findProblem(target, source)).rejects.toThrow('has 2 bytes, but 3 were acknowledged');

  await expect(cluster.run(checkQuota(hdfs, { nameQuota: 1 }))).rejects.toThrow('lost its quota');
  await cluster.run(hdfs.admin.setQuota('/data', { nameQuota: 1 }));
  await expect(cluster.run(checkQuota(hdfs, { nameQuota: 1 }))).rejects.toThrow(
    'exceeds its quota',
  );
});
