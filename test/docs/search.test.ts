import { beforeAll, expect, test } from 'vitest';
import { buildManual } from '../../site/build/manual.js';
import { createSearch } from '../../site/theme/search-index.js';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './pages.js';

const symbols = ['gzip', 'JobAdmin'].map((title) => ({
  url: `api/${title}.html`,
  title,
  page: 'API',
  passages: [],
}));
let search;
beforeAll(() => {
  const outDir = mkdtempSync(join(tmpdir(), 'howdah-test-'));
  const blankDiagrams = { has: () => true, get: () => '' };
  search = createSearch([...buildManual(ROOT, outDir, blankDiagrams), ...symbols]);
  rmSync(outDir, { recursive: true });
}, 60_000);

test.each([
  ['speculative', 'scheduling.html#speculation'],
  ['What is a combiner?', 'writing-jobs.html#combiners'],
  ['combinr', 'glossary.html#combiner'],
  ['SCHED-1', 'spec/scheduler.html#sched-1'],
  ['hdfs-12', 'spec/hdfs.html#hdfs-12'],
  ['rack awareness', 'hdfs-write.html#rack-awareness'],
  ['rack-aware', 'hdfs-write.html#rack-awareness'],
  ['safemode', 'checkpoints.html#safe-mode'],
  ['secondary name node', 'glossary.html#secondarynamenode'],
  ['fair scheduler', 'schedulers.html#fair'],
  ['quota', 'hdfs.html#quotas'],
  ['fault tolerance', 'failures.html'],
  ['blacklisted', 'failures.html#blacklists'],
])('"%s" finds %s first', (query, url) => {
  expect(search(query)[0].url).toBe(url);
});

test.each([
  ['io.sort.mb', 'sort buffer'],
  ['mapreduce.task.io.sort.mb', 'sort buffer'],
  ['sort.mb', 'sort buffer'],
  ['mapreduce.job.reduces', 'How many reduce tasks'],
])('the key %s finds its own row of the configuration', (query, meaning) => {
  expect(search(query)[0]).toMatchObject({
    url: expect.stringMatching(/^configuration\.html#.+_\d+$/),
    text: expect.stringContaining(meaning),
  });
});

test('a plain word is explained before it is looked up, and a name from the API is not', () => {
  const pagesOf = (query) => search(query).map(({ url }) => url.split('#')[0]);
  expect(pagesOf('gzip').slice(0, 2)).toEqual(['formats.html', 'api/gzip.html']);
  expect(pagesOf('JobAdmin')[0]).toBe('api/JobAdmin.html');
  expect(pagesOf('python')[0]).toBe('streaming.html');
});
