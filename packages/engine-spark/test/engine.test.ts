import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BundledJob } from '@howdah/cluster';
import { openSpark } from '@howdah/supervisor';
import { workspace } from '../../../test/support/command.js';
import { sparkEngine } from '../../cli/src/run/spark.js';
import { checkSameSpark } from '../src/unsupported.js';
import { findSparkSubmit, submitOptions } from '../src/spark/spark-submit.js';

const STAND_IN = fileURLToPath(new URL('stand-in', import.meta.url));

afterEach(() => vi.unstubAllEnvs());

describe('spark-submit', () => {
  test('is taken from SPARK_HOME, or else from the PATH', async () => {
    const program = join(STAND_IN, 'bin/spark-submit');
    expect(await findSparkSubmit({ SPARK_HOME: STAND_IN })).toBe(program);
    expect(await findSparkSubmit({ PATH: `${STAND_IN}:${STAND_IN}/bin` })).toBe(program);
    await expect(findSparkSubmit({ PATH: STAND_IN })).rejects.toThrow(/on the PATH. Install/);
    await expect(
      findSparkSubmit({ SPARK_HOME: `${STAND_IN}/bin`, PATH: `${STAND_IN}/bin` }),
    ).rejects.toThrow(/SPARK_HOME is .* no bin\/spark-submit/);
  });

  test('is found through .. after a link', async () => {
    const link = join(workspace().cwd, 'link');
    symlinkSync(join(STAND_IN, 'bin'), link);
    for (const environment of [{ SPARK_HOME: `${link}/..` }, { PATH: `${link}/../bin` }]) {
      expect(await findSparkSubmit(environment)).toBe(join(STAND_IN, 'bin/spark-submit'));
    }
  });

  test.each([
    ['local', 'local[1,7]'],
    ['local[*]', 'local[*,7]'],
    ['local[2,3]', 'local[2,3]'],
    ['spark://master:7077', 'spark://master:7077'],
  ])('is given the master %s as %s, so that tasks are tried again', (master, given) => {
    const options = submitOptions(master, { 'mapred.map.max.attempts': '7' });
    expect(options).toContain(`--master=${given}`);
    expect(options).toContain('spark.task.maxFailures=7');
    expect(options.includes('spark.driver.host=127.0.0.1')).toBe(master.startsWith('local'));
  });

  test("is given Spark's keys as they were typed, and none of the job's", () => {
    const options = submitOptions('yarn', { 'spark.app.name': '$(a) b', 'my.key': 'c' });
    expect(options.filter((option) => /app\.name|my\.key/.test(option))).toEqual([
      'spark.app.name=$(a) b',
    ]);
  });
});

describe('a job', () => {
  async function failureOf(request, master = 'local') {
    vi.stubEnv('SPARK_HOME', STAND_IN);
    const { cwd } = workspace({ 'in.txt': 'a', 'taken/mine': '' });
    const spark = await openSpark({ master });
    onTestFinished(() => spark.close());
    const { code = 'return {};', output = 'out', ...rest } = request;
    const job = new BundledJob('job', { code });
    const statuses = [];
    const error = await spark
      .runJob({
        job,
        input: join(cwd, 'in.txt'),
        output: join(cwd, output),
        onStatus: (status) => statuses.push(status),
        ...rest,
      })
      .catch((thrown) => thrown);
    expect(existsSync(join(cwd, 'out'))).toBe(false);
    return { message: error.message, hasStarted: statuses.length > 0 };
  }

  test.each([
    [{ conf: { 'mapreduce.map.skip.maxrecords': '1' } }, /no skipping.*mapreduce.map.skip/],
    [{ conf: { 'mapred.max.map.failures.percent': '5' } }, /no way to succeed without/],
    [{ conf: { 'howdah.spark.port': 'any' } }, /howdah.spark.port must be/],
    [{ code: "return [{}, { conf: { 'mapred.job.priority': 'HIGH' } }];" }, /no job priorities/],
    [{ input: { left: ['hdfs:/in'] } }, /no HDFS for hdfs:\/in/],
    [{ job: {} }, /given as an object/],
    [{ output: 'taken' }, /taken already exists/],
  ])('with %j is refused before it starts', async (request, reason) => {
    expect(await failureOf(request)).toEqual({
      message: expect.stringMatching(reason),
      hasStarted: false,
    });
  });

  test('fails with the reason why Spark did not start', async () => {
    const { message } = await failureOf({}, 'nonsense');
    expect(message).toMatch(/did not start.*\n {2}Could not parse Master URL: 'nonsense'$/);
  });
});

test.each([
  [{}, /needs --master/],
  [{ master: 'local', cluster: 'mine' }, /no --cluster.*HOWDAH_CLUSTER/],
  [{ master: 'local', scheduler: 'fair' }, /no --scheduler/],
  [{ master: 'local', define: { 'howdah.spark.nod': 'x' } }, /Did you mean howdah.spark.node/],
])('the command refuses %j', (options, reason) => {
  expect(() => sparkEngine(options)).toThrow(reason);
});

test("a later job cannot give Spark's own properties other values", () => {
  const first = { 'spark.executor.memory': '1g' };
  checkSameSpark({ ...first, mine: '1' }, first);
  expect(() => checkSameSpark({ 'spark.executor.memory': '2g' }, first)).toThrow(/started already/);
});
