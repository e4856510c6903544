import { expect, test } from 'vitest';
import { JobCommitter } from '@howdah/mr-core/engine';
import { simulateCluster } from '@howdah/simulator';
import { withCluster, wordCount } from './support.js';

test('the output has the base name and the marker that are asked for', () =>
  withCluster({}, async ({ run }) => {
    const conf = {
      'mapreduce.output.basename': 'counts',
      'mapreduce.fileoutputcommitter.marksuccessfuljobs': 'false',
    };
    const { files } = await run([wordCount, {}], 'a a\n', { conf });
    expect(files).toEqual({ 'counts-r-00000': 'a\t2\n' });
  }));

test('a commit with no marker can be repeated, but not once its files are gone', () =>
  withCluster({}, async ({ hdfs, put }) => {
    const committer = new JobCommitter(hdfs, '/out', 'job_202601010000_0001');
    const files = [{ attempt: 'attempt_1', name: 'part-r-00000', sizeBytes: 2 }];
    await committer.setupJob();
    await put('/out/_temporary/attempt_1/part-r-00000', 'a\n');
    await committer.commitJob(files, false);
    await committer.commitJob(files, false);
    await hdfs.delete('/out/part-r-00000');
    await expect(committer.commitJob(files, false)).rejects.toThrow(/is missing/);
  }));

test('a job may have as many counters as it asks for', () =>
  withCluster({}, async ({ run }) => {
    const job = {
      map(_offset, _line, context) {
        for (let i = 0; i < 200; i++) context.counter('Mine', `c${i}`).increment(1);
        return [];
      },
    };
    await expect(run(job, 'a\n')).rejects.toThrow(/at most 120 counters/);
    const { counters } = await run(job, 'a\n', { conf: { 'mapreduce.job.counters.max': '200' } });
    expect(counters.c199).toBe(1n);
  }));

test('keys add inputs, and cannot name another output or file system', () =>
  withCluster({}, async ({ run, put }) => {
    await put('/more,1', 'b\n');
    const { text } = await run(wordCount, 'a\n', { conf: { 'mapred.input.dir': '/more\\,1' } });
    expect(text).toBe('a\t1\nb\t1\n');
    for (const conf of [
      { 'mapreduce.output.fileoutputformat.outputdir': '/elsewhere' },
      { 'fs.defaultFS': 'file:///' },
      { 'fs.default.name': 'hdfs://other:8020' },
    ]) {
      await expect(run(wordCount, 'a\n', { conf })).rejects.toThrow(/Cannot honour/);
    }
  }));

test.each([
  [{ 'mapreduce.input.pathFilter.class': 'OnlyLogs' }, /with a glob/],
  [{ 'dfs.replicaton': '1' }, /Did you mean dfs.replication/],
  [{ 'mapred.input.format.class': 'KeyValueTextInputFormat' }, /chooses its own format/],
  [{ 'mapred.cache.files': '/stop.txt' }, /names no paths/],
  [{ 'dfs.permissions': 'false' }, /cluster's rules/],
  [{ 'mapred.map.max.attempts': 'many' }, /must be a whole number/],
])('no job of a chain runs if a later one has %j', (conf, message) =>
  withCluster({}, async ({ run, eventsOf }) => {
    await expect(run([wordCount, { conf }], 'a\n')).rejects.toThrow(message);
    expect(eventsOf('job.id-received')).toEqual([]);
  }),
);

test("a job cannot change a running cluster's rules, and is told of keys that come too late", () =>
  withCluster({ conf: { 'dfs.replication.min': '2' } }, async ({ run }) => {
    for (const conf of [{ 'dfs.replication.min': '3' }, { 'mapred.queue.default.state': 'x' }]) {
      await expect(run(wordCount, 'a\n', { conf })).rejects.toThrow(/cluster's rules/);
    }
    const told = [];
    const conf = {
      'dfs.namenode.replication.min': '2',
      'dfs.permissions': 'true',
      'dfs.heartbeat.interval': '1s',
      'mapred.tasktracker.map.tasks.maximum': '1',
    };
    await run(wordCount, 'a\n', { conf, onTrouble: (message) => told.push(message) });
    expect(told).toEqual([expect.stringMatching(/map.tasks.maximum, so it has no effect/)]);
  }));

test("a cluster's defaults for Streaming do not stop a job file, unless they name its parts", async () => {
  await withCluster({ conf: { 'stream.non.zero.exit.is.failure': 'false' } }, async ({ run }) => {
    expect((await run(wordCount, 'a\n')).text).toBe('a\t1\n');
  });
  await withCluster(
    { conf: { 'mapred.partitioner.class': 'KeyFieldBasedPartitioner' } },
    ({ run }) => expect(run(wordCount, 'a\n')).rejects.toThrow(/in its `partition`/),
  );
});

test('tasks that share a process cannot have variables', () =>
  withCluster({}, ({ run }) =>
    expect(run(wordCount, 'a\n', { conf: { 'mapred.child.env': 'A=1' } })).rejects.toThrow(
      /sets the variable A, but its tasks have no process of their own/,
    ),
  ));

test.each([
  [{ 'dfs.hosts': 'allowed.txt' }, /Cannot honour dfs.hosts/],
  [{ 'mapred.mapper.class': 'com.example.Words' }, /runs no Java/],
  [{ 'mapred.output.dir': '/out' }, /one job's files/],
  [{ 'dfs.heartbeat.intervall': '1' }, /Did you mean/],
])('no cluster starts with %j', async (conf, message) => {
  await expect(withCluster({ conf }, () => undefined)).rejects.toThrow(message);
  await expect((async () => simulateCluster({ conf }))()).rejects.toThrow(message);
});
