import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cat, put, useCluster } from '../../../../test/support/cluster.js';
import { MAPPER, ONE_ATTEMPT, REDUCER } from './support.js';

const cluster = useCluster('--nodes', '1');

test('on a cluster, scripts are shipped and bare paths are on HDFS', async () => {
  const { hdfs } = await cluster.open();
  await put(hdfs, '/in/a.txt', 'to be or\nnot to be\n');
  await put(hdfs, '/stop.txt', 'or\n');
  mkdirSync(join(cluster.cwd, 'src'));
  const [mapper, reducer] = ['mapper.py', 'reducer.py'].map((name) =>
    join(cluster.cwd, 'src', name),
  );
  writeFileSync(mapper, MAPPER);
  writeFileSync(reducer, REDUCER);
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
