import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { createCluster, exampleFile } from '../../dist/index.js';
import { defines } from '../../peer/hadoop.js';
import { workspace } from '../support/command.js';
import { outcome, readFolder } from './reference.js';

/** Runs a case with the built command, on local paths. */
export async function runByCommand({ job, files, reducers, conf = {} }, adapters = {}) {
  const inputs = Object.entries(files).map(([name, content]) => [`in/${name}`, content]);
  const { cwd, howdah } = workspace(Object.fromEntries(inputs));
  const flags = Object.entries({ reducers, ...adapters }).map(
    ([key, value]) => `--${key}=${value}`,
  );
  const args = [job, 'in', 'out', '--json', ...flags, ...defines(conf)];
  const { code, stdout, stderr } = await howdah('run', ...args);
  expect(code, stderr).toBe(0);
  const counters = Object.assign({}, ...Object.values(JSON.parse(stdout).counters));
  return { ...outcome(readFolder(join(cwd, 'out')), counters), maps: counters.TOTAL_LAUNCHED_MAPS };
}

/** Runs a case of an example job through the built API, with input and output on HDFS. */
export async function runOnHdfs({ job, files, reducers, conf }, adapters) {
  const cluster = await createCluster({ ...adapters, conf: { 'dfs.block.size': '8192' } });
  onTestFinished(() => cluster.stop());
  const { hdfs } = cluster;
  for (const [name, content] of Object.entries(files)) {
    const writer = await hdfs.create(`/in/${name}`);
    await writer.write(Buffer.from(content));
    await writer.close();
  }
  const request = { job: exampleFile(job), input: '/in', output: '/out', reducers, conf };
  const status = await cluster.runJob(request);
  const written = [];
  for (const { path } of await hdfs.list('/out')) {
    written.push([path.slice('/out/'.length), await buffer(hdfs.read(path))]);
  }
  const counters = Object.fromEntries(status.counters.map(({ name, value }) => [name, value]));
  return { ...outcome(written, counters), maps: Number(counters.TOTAL_LAUNCHED_MAPS) };
}
