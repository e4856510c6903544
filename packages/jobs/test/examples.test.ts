import { expect, test } from 'vitest';
import { exampleFile } from '@howdah/jobs';
import { testJob } from '@howdah/mr-core';
import { bundleJob, nodeJobLoader } from '@howdah/loader';
import { BundledJob } from '@howdah/cluster';
import { withCluster } from '../../cluster/test/support.js';
import grep from '../src/examples/grep.js';
import join from '../src/examples/join.js';
import pageRank from '../src/examples/pagerank.js';
import secondarySort from '../src/examples/secondarysort.js';

/** Runs `body` with a way to run the examples as built, since some keep state for each attempt. */
async function withExamples(names, body) {
  const bundles = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await bundleJob(exampleFile(name))])),
  );
  return withCluster({ loader: nodeJobLoader() }, (tools) =>
    body({
      ...tools,
      async example(name, request) {
        await tools.cluster.runJob({ job: new BundledJob(name, bundles[name]), ...request });
        return Object.values(await tools.read(request.output)).join('');
      },
    }),
  );
}

test('grep puts the most frequent match first', async () => {
  const { output } = await testJob(grep, ['cat cow', 'a cow, cab'], {
    conf: { 'mapred.mapper.regex': 'c\\w+' },
    reducers: 2,
  });
  expect(output).toEqual([
    [2, 'cow'],
    [1, 'cab'],
    [1, 'cat'],
  ]);
});

test('join pairs every left row with every right row of its id', async () => {
  const left = [
    ['1', 'a'],
    ['2', 'b'],
    ['2', 'c'],
    ['4', 'only left'],
  ];
  const right = [
    ['2', 'x'],
    ['3', 'only right'],
    ['2', 'y'],
    ['1', 'z'],
  ];
  const { output } = await testJob(join, { left, right }, { reducers: 3 });
  expect(output.map((pair) => pair.join('\t')).sort()).toEqual([
    '1\ta\tz',
    '2\tb\tx',
    '2\tb\ty',
    '2\tc\tx',
    '2\tc\ty',
  ]);
});

test('secondarysort orders by value within each key', async () => {
  const { output } = await testJob(secondarySort, ['10 2', '9 10', '', '9 -1', '9\t9']);
  expect(output).toEqual([
    [9, -1],
    [9, 9],
    [9, 10],
    [10, 2],
  ]);
});

test('pagerank nears the solution of its equations', async () => {
  const { output } = await testJob(pageRank, ['a b c', 'b c', 'c a'], {
    conf: { 'pagerank.iterations': '40' },
  });
  // a = 0.15 + 0.85c, b = 0.15 + 0.85a/2, c = 0.15 + 0.85(a/2 + b)
  expect(output).toEqual([
    ['c', '1.192199'],
    ['a', '1.163369'],
    ['b', '0.644432'],
  ]);
});

test('the last bit of a rank does not decide how pagerank prints it', () => {
  const printed = (rank) => [...pageRank({}).at(-1).reduce(-rank, ['a'])];
  expect(printed(0.3316875 - 1e-16)).toEqual(printed(0.3316875 + 1e-16));
});

test('invertedindex lists each file once, and pi comes close', async () => {
  await withExamples(['invertedindex', 'pi'], async ({ put, example }) => {
    await put('/in/one', 'Tea, tea!');
    await put('/in/two', 'café tea');
    expect(await example('invertedindex', { input: '/in', output: '/index' })).toBe(
      'café\ttwo\ntea\tone,two\n',
    );
    expect(await example('pi', { output: '/pi', conf: { 'pi.samples': '100000' } })).toMatch(
      /^pi\t3\.14\d*\n$/,
    );
  });
});

test('teravalidate passes what terasort made of teragen, and nothing out of order', async () => {
  await withExamples(['teragen', 'terasort', 'teravalidate'], async ({ put, read, example }) => {
    const rows = await example('teragen', {
      output: '/rows',
      conf: { 'terasort.num-rows': '3000' },
    });
    expect(rows).toHaveLength(300_000);
    const sorted = await example('terasort', { input: '/rows', output: '/sorted', reducers: 3 });
    expect(sorted).toBe(rows.match(/.*\n/g).sort().join(''));
    const report = await example('teravalidate', {
      input: '/sorted',
      output: '/report',
      conf: { 'mapred.max.split.size': '30000' },
    });
    expect(report).toMatch(/^rows\t3000\nchecksum\t\d+\n$/);

    await expect(example('teravalidate', { input: '/rows', output: '/no' })).rejects.toThrow(
      /belongs before the one above/,
    );
    const parts = await read('/sorted');
    await put('/swapped/a', parts['part-r-00001']);
    await put('/swapped/b', parts['part-r-00000']);
    await expect(example('teravalidate', { input: '/swapped', output: '/no' })).rejects.toThrow(
      /\/swapped\/b belong before the end of \/swapped\/a/,
    );
  });
});
