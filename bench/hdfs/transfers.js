import { execFile, spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, mkdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { classPath } from '../../peer/install.js';
import { digest } from '../outputs.js';
import { measure } from '../measure.js';
import { bestLister } from '../processes.js';
import { median } from '../report.js';
import { withCluster } from './cluster.js';

const RELAY = fileURLToPath(new URL('relay.js', import.meta.url));
const MB = 1e6;
const MEMORY_INPUT_MB = 5000;
const SPEED_INPUT_MB = 512;
const LEAST_PERCENT_OF_RELAY = 50;
/** Large, so that the second in which a JVM starts is a small part of the time. */
const GATEWAY_INPUT_MB = 2000;
const LEAST_PERCENT_OF_CAT = 50;

/** The peak memory of each kind of process, while a large file goes in and comes out again. */
export function transferMemory(setting, limitMb) {
  return withCluster(setting, async ({ daemons, fs }) => {
    const input = await makeInput(setting, MEMORY_INPUT_MB);
    const peaks = new Map();
    const note = (name, bytes) => peaks.set(name, Math.max(peaks.get(name) ?? 0, bytes));
    let isOver = false;
    async function transfer() {
      note('fs -put', (await fs('-put', input.path, '/file')).peakBytes);
      rmSync(input.path);
      note('fs -get', (await checkedGet(fs, input)).peakBytes);
    }
    async function watch() {
      const roles = new Map(daemons.map(({ pid, role }) => [pid, role]));
      while (!isOver) {
        await sleep(bestLister.intervalMs);
        for (const { pid, residentBytes } of await bestLister.list((pid) => roles.has(pid))) {
          if (roles.has(pid)) note(roles.get(pid), residentBytes);
        }
      }
    }
    await Promise.all([transfer().finally(() => (isOver = true)), watch()]);
    return [...peaks].map(([name, bytes]) => ({
      what: `peak of ${name}`,
      value: bytes / MB,
      unit: 'MB',
      atMost: limitMb,
    }));
  });
}

/** Howdah's commands are timed from start to exit, and the relay only while it carries bytes. */
export function transferSpeed(setting) {
  return withCluster(setting, async ({ fs, open }) => {
    const input = await makeInput(setting, SPEED_INPUT_MB);
    const hdfs = await open();
    const runs = [];
    while (runs.length < setting.rounds) {
      runs.push({
        relay: await relaySeconds(input, join(setting.folder, 'relay')),
        'fs -put': (await fs('-put', input.path, '/file')).wallSeconds,
        'fs -cat': (await fs('-cat', '/file')).wallSeconds,
        'fs -get': (await checkedGet(fs, input)).wallSeconds,
      });
      await hdfs.delete('/file');
      while ((await hdfs.space()).usedBytes > 0) await sleep(100, 0, { signal: setting.signal });
    }
    const speeds = Object.keys(runs[0]).map((what) => ({
      what,
      value: median(runs.map((run) => input.sizeMb / run[what])),
      unit: 'MB/s',
    }));
    const value = median(runs.map((run) => (100 * run.relay) / run['fs -put']));
    const what = "fs -put, of the relay's speed";
    return [...speeds, { what, value, unit: '%', atLeast: LEAST_PERCENT_OF_RELAY }];
  });
}

/** Both shells print the same file, and are timed from start to exit. */
export function gatewaySpeed(setting) {
  return withCluster(setting, async ({ fs, hadoop }) => {
    const input = await makeInput(setting, GATEWAY_INPUT_MB);
    await fs('-put', input.path, '/file');
    rmSync(input.path);
    const hadoopCat = {
      program: 'java',
      args: ['-cp', classPath(), 'org.apache.hadoop.fs.FsShell', '-cat', `${hadoop.uri}/file`],
      env: { HADOOP_TOKEN_FILE_LOCATION: hadoop.tokenFile },
    };
    await checkOutput(hadoopCat, input);
    const runs = [];
    while (runs.length < setting.rounds) {
      const ours = (await fs('-cat', '/file')).wallSeconds;
      runs.push({ ours, theirs: (await measure(hadoopCat)).wallSeconds });
    }
    const speed = (who) => median(runs.map((run) => input.sizeMb / run[who]));
    return [
      { what: 'howdah fs -cat', value: speed('ours'), unit: 'MB/s' },
      { what: 'hadoop fs -cat', value: speed('theirs'), unit: 'MB/s' },
      {
        what: "hadoop fs -cat, of Howdah's speed",
        value: median(runs.map(({ ours, theirs }) => (100 * ours) / theirs)),
        unit: '%',
        atLeast: LEAST_PERCENT_OF_CAT,
      },
    ];
  });
}

/** A file in which no two megabytes are alike. It is synced, so that it is not flushed later. */
async function makeInput({ folder, scale, signal }, fullMb) {
  const [path, sizeMb] = [join(folder, 'input'), Math.ceil(fullMb * scale)];
  const [piece, hash] = [randomBytes(MB), createHash('sha256')];
  function* pieces() {
    for (let count = 0; count < sizeMb; count++) {
      piece.writeUInt32BE(count);
      hash.update(piece);
      yield piece;
    }
  }
  await writeFile(path, pieces(), { flush: true, signal });
  return { path, sizeMb, digest: hash.digest('hex') };
}

async function checkedGet(fs, input) {
  const copy = `${input.path}-back`;
  const run = await fs('-get', '/file', copy);
  await checkCopy(copy, input);
  rmSync(copy);
  return run;
}

async function relaySeconds(input, folder) {
  mkdirSync(folder);
  const { stdout } = await promisify(execFile)(process.execPath, [RELAY, input.path, folder]);
  await checkCopy(join(folder, 'third'), input);
  rmSync(folder, { recursive: true });
  return Number(stdout);
}

async function checkOutput({ program, args, env }, input) {
  const options = { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] };
  if ((await digest(spawn(program, args, options).stdout)) !== input.digest) {
    throw new Error(`What ${program} printed differs from the input.`);
  }
}

async function checkCopy(path, input) {
  if ((await digest(createReadStream(path))) !== input.digest) {
    throw new Error(`${path} differs from the input.`);
  }
}
