import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cat, put, useCluster } from '../../../../test/support/cluster.js';
import { MAPPER, ONE_ATTEMPT, REDUCER } from './support.js';

const cluster = useCluster('--nodes', '1', '-D', 'mapred.queue.default.acl-submit-job=ann');

test('on a cluster, scripts are shipped and bare paths are on HDFS', async () => {
  const { hdfs } = await cluster.open();
  await put(hdfs, '/in/a.txt', 'to be or\nnot to be\n');
  await put(hdfs, '/stop.txt', 'or\n');
  mkdirSync(join(cluster.cwd, 'src'));
  const [mapper, reducer] = ['mapper.py', 'reducer.py'].map((name) =>
    join(cluster.cwd, 'src', name),
  );
  writeFileSync(mapper, MAPPER);
  writeFileSync(reducer, REDUCER.replaceAll('\n', '\r\n'));
  const job = ['jar', 'hadoop-streaming.jar', '-input', '/in', '-output', '/out', ...ONE_ATTEMPT];

  const unshipped = await cluster.howdah(...job, '-mapper', 'python3 src/mapper.py');
  expect(unshipped).toMatchObject({ code: 2, stderr: expect.stringMatching(/not shipped.*-file/) });
  const uninstalled = await cluster.howdah(...job, '-mapper', 'no-such-program');
  expect(uninstalled.stderr).toContain('There is no program or script no-such-program');

  const { code, stderr } = await cluster.howdah(
    ...[...job, '-file', mapper, '-mapper', mapper, '-files', 'src/reducer.py'],
    ...['-reducer', `sh -c './reducer.py | grep -vwf stop'`, '-cacheFile', '/stop.txt#stop'],
  );
  expect(code, stderr).toBe(0);
  expect(await cat(hdfs, '/out/part-00000')).toBe('be\t2\nnot\t1\nto\t2\n');
});

test('HADOOP_USER_NAME names who runs a job, in a home of their own', async () => {
  const { hdfs } = await cluster.open();
  await put(hdfs, '/lines', 'a\n');
  const job = ['streaming', '-input', '/lines', '-output', 'out', '-reducer', 'NONE'];
  const as = (user, ...args) => cluster.howdahWith({ HADOOP_USER_NAME: user }, ...args);

  const [ann, bob, odd] = await Promise.all(['ann', 'bob', '../x'].map((user) => as(user, ...job)));
  expect(ann.code, ann.stderr).toBe(0);
  expect(await hdfs.status('/user/ann/out/part-00000')).toMatchObject({ owner: 'ann' });
  expect(bob.stderr).toContain('bob may not submit to the queue default');
  expect(odd.stderr).toContain(`"../x" is not a user's name`);
  expect((await as('bob', 'queue', '-showacls')).stdout).toContain('for user :  bob');
});

test('clients that open at once share one home, and safe mode keeps no reader out', async () => {
  const { hdfs } = await cluster.open();
  await Promise.all([1, 2, 3].map(() => cluster.open({ user: 'cy' })));
  expect(await hdfs.status('/user/cy')).toMatchObject({ owner: 'cy' });
  expect((await hdfs.list('/user')).filter(({ path }) => path.includes('/.'))).toEqual([]);
  await hdfs.admin.safeMode('enter');
  const late = await cluster.open({ user: 'di' });
  expect(await late.hdfs.status('/user')).toMatchObject({ type: 'directory' });
  await hdfs.admin.safeMode('leave');
});
