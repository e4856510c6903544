import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newCluster } from '../../../../test/support/cluster.js';
import { workspace } from '../../../../test/support/command.js';

const manual = readFileSync(new URL('../../../../docs/schedulers.md', import.meta.url), 'utf8');
const [pools, queues] = [...manual.matchAll(/```xml\n([^]*?)```/g)].map(([, xml]) => xml);

test("a job's own cluster reads the manual's allocation file", async () => {
  const { howdah, read } = workspace({ 'pools.xml': pools, 'in.txt': 'a b a\n' });
  await howdah(
    ...'run wordcount in.txt out --trace trace --scheduler fair'.split(' '),
    ...['-D', 'mapred.fairscheduler.allocation.file=pools.xml'],
    ...['-D', 'mapred.fairscheduler.pool=labs'],
  );
  expect(read('out/part-r-00000')).toBe('a\t2\nb\t1\n');
  expect(read('trace')).toContain('pool labs holds 0 map slots, below its minimum of 1');
});

test('a cluster remembers its scheduler, and reads the file anew with each JobTracker', async () => {
  const cluster = newCluster();
  const save = (xml) => writeFileSync(join(cluster.cwd, 'queues.xml'), xml);
  const listed = async () => (await cluster.howdah('queue', '-list')).stdout;
  save(queues);
  await cluster.start(
    ...['--nodes', '1', '-D', 'howdah.capacity-scheduler.file=queues.xml'],
    ...['-D', 'mapred.jobtracker.taskScheduler=org.apache.hadoop.mapred.CapacityTaskScheduler'],
  );
  expect(await listed()).toContain('labs');

  await cluster.kill('jobtracker');
  save(queues.replace('30', '20'));
  await expect(cluster.start()).rejects.toThrow(/queues.xml.*makes 90\. See line 2, line 6/);
  save(queues.replace('labs', 'staff'));
  await cluster.start();
  expect(await listed()).toContain('staff');
});
