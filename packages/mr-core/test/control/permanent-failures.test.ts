import { gzipSync } from 'node:zlib';
import { jsonLinesInput, sequenceFileInput } from '@howdah/job-api';
import { describe, expect, test } from 'vitest';
import { SEQUENCE_FILE } from '../../../io/test/samples.js';
import { isFirst, onCluster, simulate } from './support.js';

const copy = (key, value) => [[key, value]];

async function failureOf(cluster, job, content, { name = '/in', conf = {} } = {}) {
  await cluster.put(name, Buffer.from(content));
  const running = cluster.owner.runJob({ job, input: name, output: '/out', conf });
  const { message } = await running.catch((error) => error);
  return { firstLine: message?.split('\n')[0], attempts: Object.values(cluster.attemptStates()) };
}

describe('a fault that every attempt would meet fails the job once, with its cause first', () => {
  test.each([
    ['text that is not UTF-8', { map: copy }, [0xe9, 10], /not valid utf-8/],
    ['a line that is not JSON', { input: jsonLinesInput, map: copy }, '{"a":', /offset 0.*JSON/],
    [
      'a SequenceFile that is cut short',
      { input: sequenceFileInput },
      SEQUENCE_FILE.subarray(0, -5),
      /Could not read/,
    ],
    ['a map that emits undefined', { map: () => [[undefined, 1]] }, 'a', /undefined/],
    ['a map that returns no pairs', { map: () => 7 }, 'a', /returned 7, not pairs/],
    [
      'a name that is not defined',
      { map: new Function('return wrod') },
      'a',
      /wrod is not defined/,
    ],
  ])('%s (MR-17)', (_name, job, content, cause) =>
    simulate({}, async (cluster) => {
      expect(await failureOf(cluster, job, content)).toEqual({
        firstLine: expect.stringMatching(cause),
        attempts: ['FAILED'],
      });
    }),
  );

  test(
    'a gzip file that is cut short (MR-17)',
    onCluster({}, async (cluster) => {
      const content = gzipSync('some text\n'.repeat(5000)).subarray(0, -9);
      expect(await failureOf(cluster, { map: copy }, content, { name: '/in.gz' })).toEqual({
        firstLine: expect.stringMatching(/Could not read hdfs:\/in.gz/),
        attempts: ['FAILED'],
      });
    }),
  );
});

test(
  "an error that the job's code throws is tried again (MR-17)",
  onCluster({}, async (cluster) => {
    function map(key, value, context) {
      if (isFirst(context)) throw new TypeError('fetch failed');
      return copy(key, value);
    }
    expect((await failureOf(cluster, { map }, 'a')).attempts).toEqual(['FAILED', 'SUCCEEDED']);
  }),
);

test(
  'a bad record is still skipped by a job that asks for that (MR-19)',
  onCluster({}, async (cluster) => {
    const conf = { 'mapred.skip.map.max.skip.records': '1' };
    await failureOf(cluster, { input: jsonLinesInput, map: copy }, '1\n{\n3\n', { conf });
    expect((await cluster.tree())['part-m-00000']).toBe('0\t1\n4\t3\n');
  }),
);
