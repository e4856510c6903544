import { describe, expect, test } from 'vitest';
import { statusIfExists } from '@howdah/contracts';
import { JobCommitter } from '@howdah/mr-core/engine';
import { withCluster } from './support.js';

const files = [{ attempt: 'attempt_1', name: 'part-r-00000', sizeBytes: 2 }];

/** A job whose file is still in its attempt's folder, while the output has one with `published`. */
async function interrupted({ hdfs, put }, published: string) {
  const committer = new JobCommitter(hdfs, '/out', 'job_202601010000_0001');
  await committer.setupJob();
  await put('/out/_temporary/attempt_1/part-r-00000', 'a\n');
  await put('/out/part-r-00000', published);
  return committer;
}

const outputOf = async ({ hdfs }) => (await hdfs.list('/out')).map(({ path }) => path);

describe('a file that a killed rename left under both names', () => {
  test('is published by the resumed commit', () =>
    withCluster({}, async (cluster) => {
      await (await interrupted(cluster, 'a\n')).commitJob(files);
      expect(await outputOf(cluster)).toEqual(['/out/_SUCCESS', '/out/part-r-00000']);
    }));

  test('is removed if the job fails', () =>
    withCluster({}, async (cluster) => {
      await (await interrupted(cluster, 'a\n')).abortJob(files, '/out');
      expect(await statusIfExists(cluster.hdfs, '/out')).toBeUndefined();
    }));

  test.each(['b\n', 'a\nb\n'])('is not confused with a file that holds %j', (text) =>
    withCluster({}, async (cluster) => {
      const committer = await interrupted(cluster, text);
      await expect(committer.commitJob(files)).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
      await committer.abortJob(files, '/out');
      expect(await outputOf(cluster)).toEqual(['/out/part-r-00000']);
    }),
  );
});
