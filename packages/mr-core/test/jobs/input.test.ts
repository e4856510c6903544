import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parsePath } from '@howdah/contracts';
import { cutFile } from '../../src/client/splits.js';
import { withCluster, wordCount } from '../../../cluster/test/support.js';

const names = [
  'a.txt',
  'b.txt',
  'a,b.txt',
  '[ab].txt',
  '50% off.txt',
  '50%25 off.txt',
  'n (1).log',
  '_skip.txt',
  '.skip.txt',
  'skip.txt._COPYING_',
];

/** The names of the files that a job on `input` reads. */
function filesRead(input, conf) {
  return withCluster({}, async ({ cluster, put, read }) => {
    for (const name of names) await put(`/in/${name}`, 'x');
    await put('/tree/one/1', 'x');
    await put('/tree/two/2', 'x');
    await put('/tree/_temporary/3', 'x');
    await put('/tree/folder._COPYING_/4', 'x');
    await put('/hidden/_SUCCESS', '');
    const job = {
      map: (_offset, _line, { inputFile }) => [[inputFile.split('/').at(-1), null]],
      reducers: 1,
    };
    await cluster.runJob({ job, input, output: '/out', conf });
    return (await read('/out'))['part-r-00000'].split('\n').slice(0, -1);
  });
}

test.each([
  ['/in', names.slice(0, -3).sort()],
  ['/in/*_COPYING_', ['skip.txt._COPYING_']],
  ['/in/skip.txt._COPYING_', ['skip.txt._COPYING_']],
  ['/in/a,b.txt', ['a,b.txt']],
  ['/in/[ab].txt', ['[ab].txt']],
  ['hdfs:/in/50%25 off.txt', ['50%25 off.txt']],
  ['hdfs:///in/50% off.txt', ['50% off.txt']],
  ['/in/_skip.txt', ['_skip.txt']],
  ['/in/?.txt', ['a.txt', 'b.txt']],
  ['/in/[^a].txt', ['b.txt']],
  ['/in/{a,b}.txt', ['a.txt', 'b.txt']],
  ['/in/\\[*', ['[ab].txt']],
  ['/in/n (1).*', ['n (1).log']],
  ['/tree/*', ['1', '2']],
  ['/t*/*/[13]', ['1']],
  [
    ['/in/a.txt', '/tree/two'],
    ['2', 'a.txt'],
  ],
])('%j stands for %j', async (input, expected) => {
  expect(await filesRead(input)).toEqual(expected);
});

test.each([
  ['/missing', /hdfs:\/missing does not exist/],
  ['/in/*.csv', /matches no files/],
  ['/in/*skip*', /holds no files/],
  ['/hidden', /holds no files/],
  ['/tree', /holds a folder, hdfs:\/tree\/one.*mapred.input.dir.recursive/],
  ['s3://bucket/key', /Cannot reach s3:/],
  [[], /at least one input/],
])('%j is refused', async (input, message) => {
  await expect(filesRead(input)).rejects.toThrow(message);
});

test('folders inside a folder are read when asked', async () => {
  expect(await filesRead('/tree', { 'mapred.input.dir.recursive': 'true' })).toEqual(['1', '2']);
});

test('joined gzip files are one map, whatever the split size', async () => {
  await withCluster({}, async ({ cluster, put, read, eventsOf }) => {
    await put('/in.gz', Buffer.concat([gzipSync('one\n'), gzipSync('two\n')]));
    await cluster.runJob({
      job: wordCount,
      input: '/in.gz',
      output: '/out',
      conf: { 'mapred.max.split.size': '5' },
    });
    expect((await read('/out'))['part-r-00000']).toBe('one\t1\ntwo\t1\n');
    expect(eventsOf('job.submitted')).toMatchObject([{ maps: 1 }]);
  });
});

test('a gzip file that is cut short fails the job, and is named (MR-5)', async () => {
  await withCluster({}, async ({ cluster, put }) => {
    await put('/in.gz', gzipSync('one\n').subarray(0, -3));
    await expect(
      cluster.runJob({ job: wordCount, input: '/in.gz', output: '/out' }),
    ).rejects.toThrow(/hdfs:\/in.gz.*not valid gzip/);
  });
});

test('input that makes too many maps is refused', async () => {
  await withCluster({}, async ({ run }) => {
    await expect(
      run(wordCount, 'x'.repeat(200_000), { conf: { 'mapred.max.split.size': '1' } }),
    ).rejects.toThrow(/over 100000 maps/);
  });
});

test('files are cut as Hadoop cuts them', () => {
  const sizes = [0, 70, 71, 129].map((size) => cutFile(size, 64).map(({ sizeBytes }) => sizeBytes));
  expect(sizes).toEqual([[0], [70], [64, 7], [64, 65]]);
});

test('a bare path belongs to the first file system, even with a colon in its name', () => {
  const directories = [
    { scheme: 'file', path: '/home/me' },
    { scheme: 'hdfs', path: '/user/me' },
  ];
  const parsed = ['a/../b/', 'log:1', 'hdfs:c', 'file:///d%20e'].map((text) =>
    Object.values(parsePath(text, directories)).join(':'),
  );
  expect(parsed).toEqual([
    'file:/home/me/b',
    'file:/home/me/log:1',
    'hdfs:/user/me/c',
    'file:/d%20e',
  ]);
});

test('a reduce and the client hear of many short maps in batches, and miss none', () =>
  withCluster({}, async ({ run, eventsOf }) => {
    const statuses = [];
    const { text, status } = await run(wordCount, 'word\n'.repeat(200), {
      conf: { 'mapred.max.split.size': '5' },
      onStatus: (status) => statuses.push(status),
    });
    expect([status.maps, text, statuses.at(-1).state]).toEqual([200, 'word\t200\n', 'SUCCEEDED']);
    expect(eventsOf('shuffle.notified').length).toBeLessThan(30);
    expect(statuses.length).toBeLessThan(100);
  }));
