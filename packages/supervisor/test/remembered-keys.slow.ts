import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newCluster } from '../../../test/support/cluster.js';

/** Keys that 0.1.3 took for a user's own, and so stored with any value. */
const REMEMBERED = {
  'mapred.partitioner.class': 'com.example.ByYear',
  'mapreduce.map.java.opts': '-Xmx1m',
  'hadoop.security.authentication': 'kerberos',
  'dfs.replication.interval': '2',
  'dfs.namenode.redundancy.interval.seconds': '5',
};

test('a cluster that remembers refused keys starts, and its jobs run once it forgets them', async () => {
  const { cwd, directory, howdah, start } = newCluster();
  const run = (...args) => howdah('run', 'wordcount', 'in', 'out', ...args);
  writeFileSync(join(cwd, 'in'), 'a a\n');
  await start('--nodes', '1');
  await howdah('fs', '-put', 'in', 'in');
  await howdah('cluster', 'stop');
  const path = join(directory, 'cluster.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path)), conf: REMEMBERED }));

  await start();
  expect((await howdah('fs', '-cat', 'in')).stdout).toBe('a a\n');
  expect((await run()).stderr).toContain('start it with -D mapred.partitioner.class=');

  await howdah('cluster', 'stop');
  await start('-D', 'mapred.partitioner.class=', '-D', 'mapreduce.map.java.opts=');
  for (const refused of [
    await run('-D', 'dfs.permissions=false'),
    await howdah('fs', '-D', 'dfs.permissions=false', '-ls'),
  ]) {
    expect(refused.stderr).toContain("The cluster's rules are set when it starts");
  }
  expect((await run('-D', 'mapred.tasktracker.map.tasks.maximum=1')).code).toBe(0);
  expect((await howdah('fs', '-cat', 'out/part-r-00000')).stdout).toBe('a\t2\n');
});
