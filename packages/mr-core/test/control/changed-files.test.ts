import { describe, expect, test } from 'vitest';
import { counted, lines, onCluster, simulate } from './support.js';

const oneSlot = {
  nodes: 1,
  racks: 1,
  slots: { map: 1, reduce: 1 },
  conf: { 'dfs.replication': '1' },
};

async function append(cluster, path, text) {
  const file = await cluster.hdfs.append(path);
  await file.write(Buffer.from(text));
  await file.close();
}

describe('an input', () => {
  /** A word count of three maps, of which the first calls `change` as it ends. */
  function changing(cluster, change, text = lines(3)) {
    const cleanupMap = async ({ partition }) => (partition === 0 && (await change()), []);
    return cluster.runJob({ ...cluster.wordCount(), cleanupMap }, { text });
  }

  test.each([
    ['other bytes of the same length', 'x00\nx01\nx02\n'],
    ['fewer bytes', 'x\n'],
    ['the same start and more', lines(6)],
  ])('that is replaced by %s fails the job once, by name (MR-29)', (_name, text) =>
    simulate(oneSlot, async (cluster) => {
      const replace = () => cluster.put('/in1', Buffer.from(text), { overwrite: true });
      await expect(changing(cluster, replace)).rejects.toThrow(
        /^job_\w+ failed: The input hdfs:\/in1 changed while the job ran.*\nA map task failed once/,
      );
      expect(await cluster.exists('/out')).toBe(false);
    }),
  );

  test(
    'that is removed does the same (MR-29)',
    onCluster(oneSlot, async (cluster) => {
      await expect(changing(cluster, () => cluster.hdfs.delete('/in1'))).rejects.toThrow(
        /hdfs:\/in1 was removed while the job ran.*\nA map task failed once/,
      );
    }),
  );

  test(
    'that is replaced during the only map is named, and not the record that then fails (MR-29)',
    onCluster(oneSlot, async (cluster) => {
      async function map() {
        await cluster.put('/in1', Buffer.from('new'), { overwrite: true });
        throw new Error('Half a record.');
      }
      await expect(cluster.runJob({ map }, { maps: 1 })).rejects.toThrow(/hdfs:\/in1 changed/);
    }),
  );

  test(
    'that is appended to is read as it was, to the end of its unfinished last line (MR-29)',
    onCluster(oneSlot, async (cluster) => {
      await changing(cluster, () => append(cluster, '/in1', 'x\nmore\n'), lines(3).trimEnd());
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );

  test(
    'whose mode and replication change is read as ever (MR-29)',
    onCluster(oneSlot, async (cluster) => {
      const { hdfs } = cluster;
      await changing(cluster, () =>
        Promise.all([hdfs.setPermission('/in1', 0o600), hdfs.setReplication('/in1', 2)]),
      );
      expect(await cluster.tree()).toEqual(counted(3));
    }),
  );
});

describe("a finished task's part", () => {
  test.each([
    ['removed', (cluster, path) => cluster.hdfs.delete(path), /part-r-00000, .* is missing/],
    [
      'removed with its folder',
      (cluster, path) => cluster.hdfs.delete(path.replace(/\/part.*/, ''), { recursive: true }),
      /part-r-00000, .* is missing/,
    ],
    [
      'cut short',
      (cluster, path) => cluster.put(path, Buffer.from('w'), { overwrite: true }),
      /part-r-00000, .* has 1 bytes, not \d+/,
    ],
    ['added to', (cluster, path) => append(cluster, path, 'more'), /part-r-00000, .* bytes, not/],
  ])('that is %s before the commit fails the job (MR-31)', (_name, harm, message) =>
    simulate({}, async (cluster) => {
      const harmed = cluster
        .next('attempt.ended', ({ attempt }) => attempt.includes('_r_000000'))
        .then(({ attempt }) => harm(cluster, `/out/_temporary/${attempt}/part-r-00000`));
      const job = cluster.wordCount(undefined, ({ partition }) => partition === 1 && harmed);
      await expect(cluster.runJob(job, { reducers: 2 })).rejects.toThrow(message);
      expect(await cluster.exists('/out')).toBe(false);
    }),
  );

  test(
    'that is cut short while the JobTracker is down in mid-commit fails the job (MR-31)',
    onCluster({}, async (cluster) => {
      const running = cluster.runJob(cluster.wordCount());
      await cluster.next('namespace.changed', ({ to }) => to === '/out/part-r-00000');
      cluster.host('jobtracker').kill();
      await cluster.put('/out/part-r-00000', Buffer.from('w'), { overwrite: true });
      await cluster.startJobTracker();
      await expect(running).rejects.toThrow(/part-r-00000, .* has 1 bytes, not 18/);
      expect(await cluster.exists('/out')).toBe(false);
    }),
  );
});

test("a launcher that drops an attempt's list of files is named as the cause (MR-31)", () => {
  const launcher = (own) => ({
    ...own,
    run(job, task, umbilical, signal) {
      const statusUpdate = (status) => umbilical.statusUpdate({ ...status, files: undefined });
      return own.run(job, task, { ...umbilical, statusUpdate }, signal);
    },
  });
  return simulate({ launcher }, (cluster) =>
    expect(cluster.runJob(cluster.wordCount())).rejects.toThrow(/Its launcher must pass each/),
  );
});
