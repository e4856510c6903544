import { settingTypes } from '@howdah/contracts';
import { fair } from '@howdah/scheduler-fair';
import { fifo } from '@howdah/scheduler-fifo';
import { simulateCluster } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { withCluster, wordCount } from './support.js';

const limit = { keys: ['mine.limit'], type: settingTypes.integer(1), default: 1, description: '' };
const declaring = (settings) => Object.assign(() => fifo(), { settings });

test('a factory is given the same options by wireCluster and by the simulator', async () => {
  const given = [];
  const scheduler = (options) => (given.push(options), fifo());
  const conf = { 'mine.limit': '2', 'mapreduce.jobtracker.heartbeat.interval.min': '5000' };
  await withCluster({ scheduler, conf }, () => undefined);
  await simulateCluster({ scheduler, conf });
  const expected = { conf, files: {}, heartbeatMs: 5000, trackerExpiryMs: 15_000 };
  expect(given).toMatchObject([expected, expected]);
});

test("a job may repeat a scheduler's key or its default, but not change it", () =>
  withCluster({ scheduler: declaring({ limit }) }, async ({ run }) => {
    expect((await run(wordCount, 'a\n', { conf: { 'mine.limit': '1' } })).text).toBe('a\t1\n');
    await expect(run(wordCount, 'a\n', { conf: { 'mine.limit': '2' } })).rejects.toThrow(
      'reads it when the JobTracker starts',
    );
  }));

test('a job may repeat the defaults of a scheduler that is not in use, but not change them', () =>
  withCluster({ scheduler: fifo }, async ({ run }) => {
    const defaults = Object.values(fair.settings)
      .filter((setting) => setting.default !== undefined)
      .map((setting) => [setting.keys[0], String(setting.default)]);
    const conf = Object.fromEntries(defaults);
    expect((await run(wordCount, 'a\n', { conf })).text).toBe('a\t1\n');
    await expect(
      run(wordCount, 'a\n', { conf: { 'mapred.fairscheduler.preemption': 'true' } }),
    ).rejects.toThrow('Cannot honour mapred.fairscheduler.preemption=true');
  }));

test("a job cannot ask for a default that its cluster's scheduler does not have", () =>
  withCluster({ scheduler: fair, conf: { 'mapred.fairscheduler.preemption': 'true' } }, ({ run }) =>
    expect(
      run(wordCount, 'a\n', { conf: { 'mapred.fairscheduler.preemption': 'false' } }),
    ).rejects.toThrow('Cannot honour mapred.fairscheduler.preemption=false'),
  ));

test("a job's file cannot change a scheduler's key either", () =>
  withCluster({ scheduler: declaring({ limit }) }, ({ run }) =>
    expect(run({ conf: { 'mine.limit': '2' } }, 'a\n')).rejects.toThrow(
      'reads it when the JobTracker starts',
    ),
  ));

test('settings that are not declared properly are refused, with an example', () =>
  expect(withCluster({ scheduler: declaring({ limit: 'mine.limit' }) }, () => 0)).rejects.toThrow(
    "The scheduler's settings.limit must have a list of keys and a type",
  ));

test('the simulator refuses a file, and the key of a scheduler that is not in use', async () => {
  const file = { 'mapred.fairscheduler.allocation.file': 'pools.xml' };
  await expect(simulateCluster({ scheduler: fair, conf: file })).rejects.toThrow('no local files');
  const preemption = (value) => ({ conf: { 'mapred.fairscheduler.preemption': value } });
  await expect(simulateCluster(preemption('true'))).rejects.toThrow('only with --scheduler fair');
  await expect(simulateCluster(preemption('false'))).resolves.toBeDefined();
});
