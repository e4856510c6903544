// Real daemons under default settings: no fault loses a byte, and the cluster repairs itself.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fsck } from '@howdah/hdfs-core';
import { beforeAll, expect, test } from 'vitest';
import { eventually, useCluster } from '../support/cluster.js';
import { HOWDAH } from '../support/command.js';

const MIB = 2 ** 20;
/** Healing takes under a minute. The rest is for a busy machine. */
const HEALING_MS = 300_000;
const LONG = { timeout: 900_000 };
const FLIPPED_AT = 700_000;

const cluster = useCluster('--nodes', '4');
const { howdah } = cluster;
const small = randomBytes(MIB);
const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
/** The digest of each file that has been closed. */
const closed = new Map();

beforeAll(() => writeFileSync(join(cluster.cwd, 'small'), small));

/** Puts a file of one block, and finds its replicas on disk. */
async function putSmall(path) {
  expect((await howdah('fs', '-put', 'small', path)).code).toBe(0);
  const [{ block, nodes }] = await (await cluster.open()).hdfs.blockLocations(path);
  const folders = await cluster.daemons('datanode');
  const files = folders.map(({ host, dir }) => ({ host, file: join(dir, `blk_${block.id}`) }));
  const replicas = files.filter(({ host }) => nodes.some((node) => node.host === host));
  return { id: block.id, files, replicas };
}

function flip({ file }) {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Uint8Array.of(~small[FLIPPED_AT]), 0, 1, FLIPPED_AT);
  closeSync(descriptor);
}

/** What `fs -cat` gives, without holding it. */
async function cat(path) {
  const child = spawn(process.execPath, [
    HOWDAH,
    'fs',
    '--cluster',
    cluster.directory,
    '-cat',
    path,
  ]);
  const hash = createHash('sha256');
  child.stdout.on('data', (chunk) => hash.update(chunk));
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { code, stderr, digest: hash.digest('hex') };
}

async function expectExact(path) {
  expect(await cat(path), path).toEqual({ code: 0, stderr: '', digest: closed.get(path) });
}

async function corruptionReasons(id) {
  const events = await cluster.events('namenode');
  const found = events.filter(({ type, block }) => type === 'replica.corrupt' && block === id);
  return found.map(({ reason }) => reason);
}

/** Whether exactly three disks have the block, each with the right bytes. */
function isRepaired({ files }) {
  const stored = files.filter(({ file }) => existsSync(file));
  return stored.length === 3 && stored.every(({ file }) => readFileSync(file).equals(small));
}

/** Waits until `check` holds and each block has three replicas, and notes how long that took. */
async function healing(annotate, sinceMs, check, lostHost?) {
  const { hdfs } = await cluster.open();
  await eventually(async () => {
    if (!(await check())) return false;
    const blocks = [];
    await fsck(hdfs, '/', { onEntry: (entry) => void blocks.push(...entry.blocks) });
    const isFull = ({ replicas }) =>
      replicas.length === 3 && replicas.every(({ host }) => host !== lostHost);
    return blocks.every(isFull);
  }, HEALING_MS);
  await annotate(`Healed after ${((Date.now() - sinceMs) / 1000).toFixed(1)} s`);
  expect(await howdah('fsck', '/')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Under-replicated blocks:\t0 [^]*is HEALTHY\n$/),
  });
}

test('a flipped byte that a reader meets is skipped, and repaired', LONG, async ({ annotate }) => {
  const stored = await putSmall('/read');
  closed.set('/read', digestOf(small));
  // A reader picks its replica at random, and the scanner may come first.
  let readAtMs;
  while (!(await corruptionReasons(stored.id)).some((reason) => reason.includes('a reader'))) {
    if (isRepaired(stored)) flip(stored.files.find(({ file }) => existsSync(file)));
    readAtMs = Date.now();
    await expectExact('/read');
  }
  await healing(annotate, readAtMs, () => isRepaired(stored));
});

test(
  'a flipped byte that nobody reads is found by the scanner, and repaired',
  LONG,
  async ({ annotate }) => {
    const stored = await putSmall('/unread');
    closed.set('/unread', digestOf(small));
    flip(stored.replicas[0]);
    await healing(annotate, Date.now(), () => isRepaired(stored));
    expect(await corruptionReasons(stored.id)).toEqual(['its DataNode found damage']);
    await expectExact('/unread');
  },
);

test(
  'with every replica damaged, a read fails, names the block and gives no wrong byte',
  LONG,
  async () => {
    const { id, replicas } = await putSmall('/damaged');
    replicas.forEach(flip);
    const failure = { code: 255, stderr: expect.stringContaining(`blk_${id}_`) };
    const soundBytes = FLIPPED_AT - (FLIPPED_AT % 512);
    expect(await cat('/damaged')).toEqual({
      ...failure,
      digest: digestOf(small.subarray(0, soundBytes)),
    });
    const before = readdirSync(cluster.cwd);
    expect(await howdah('fs', '-get', '/damaged')).toMatchObject(failure);
    expect(readdirSync(cluster.cwd)).toEqual(before);
    expect(await howdah('fsck', '/', '-delete')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`/damaged: CORRUPT block blk_${id}_`),
    });
  },
);

test(
  'a put of 1 GiB survives kill -9 of a DataNode in its pipeline',
  LONG,
  async ({ annotate }) => {
    const putting = howdah('fs', '-put', '-', '/big');
    const hash = createHash('sha256');
    async function feed(from, to) {
      for (let count = from; count < to; count++) {
        const piece = Buffer.from(small);
        piece.writeUInt32BE(count);
        hash.update(piece);
        await new Promise((resolve) => putting.child.stdin.write(piece, resolve));
      }
    }

    // Half of the ninth block is far more than the writer can hold, so much of it is acknowledged.
    await feed(0, 8.5 * 64);
    const ofType = async (wanted) =>
      (await cluster.events('namenode')).filter(({ type }) => type === wanted);
    const { block, generation, targets } = (await ofType('block.allocated')).at(-1);
    const killedHost = targets[1].host;
    await cluster.kill('datanode', killedHost);
    const killedAtMs = Date.now();
    await feed(8.5 * 64, 1024);
    putting.child.stdin.end();
    expect(await putting).toEqual({ code: 0, stdout: '', stderr: '' });
    closed.set('/big', hash.digest('hex'));

    const committed = (await ofType('block.committed')).findLast((event) => event.block === block);
    expect(committed.generation).toBeGreaterThan(generation);
    await healing(annotate, killedAtMs, () => true, killedHost);
    await expectExact('/big');
  },
);

test(
  'kill -9 of every daemon, during a write, loses no closed file',
  LONG,
  async ({ annotate }) => {
    const { hdfs } = await cluster.open();
    const unfinished = await hdfs.create('/unfinished');
    await unfinished.write(small);
    await putSmall('/last');
    closed.set('/last', digestOf(small));
    await cluster.kill();
    await unfinished.abort();
    expect(await howdah('fs', '-ls', '/')).toMatchObject({
      code: 255,
      stderr: expect.stringContaining('cluster start'),
    });

    const startedAtMs = Date.now();
    await cluster.start();
    await healing(annotate, startedAtMs, () => true);
    for (const path of closed.keys()) await expectExact(path);
  },
);
