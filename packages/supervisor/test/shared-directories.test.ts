import { cpSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@howdah/contracts';
import { expect, test, vi } from 'vitest';
import { workspace } from '../../../test/support/command.js';
import { ClusterFolder } from '../src/folder/cluster-folder.js';
import { checkNotShared, markAsOwned } from '../src/folder/shared-directories.js';
import { daemonSettings } from '../src/settings.js';

/** The cluster `x/a`, which has been started with `conf`, and ways to copy, move and start it. */
async function original(confAt, { isMarked = true, prepare = (_at) => {} } = {}) {
  const { cwd } = workspace();
  const at = (name) => join(cwd, name);
  const first = await ClusterFolder.openOrCreate(at('x/a'));
  await first.writePlan({ ...(await first.readPlan()), nodes: 1, conf: confAt(at) });
  mkdirSync(at('y'));
  prepare(at);
  async function start(name, marks = true) {
    const folder = await ClusterFolder.open(at(name));
    const plan = await folder.readPlan();
    for (const daemon of folder.planned(plan)) await checkNotShared(folder, daemon, plan.conf);
    for (const daemon of folder.planned(plan)) {
      const directories = daemon.directories(readSettings(daemonSettings, plan.conf));
      for (const path of [daemon.path, ...directories]) mkdirSync(path, { recursive: true });
      if (marks) await markAsOwned(folder, daemon, plan);
    }
  }
  await start('x/a', isMarked);
  const copy = (from, to) => cpSync(at(from), at(to), { recursive: true });
  return { at, start, copy, move: (from, to) => renameSync(at(from), at(to)) };
}

const link = (name) => ({
  prepare(at) {
    mkdirSync(at('disk'));
    mkdirSync(join(at('x/a'), name, '..'), { recursive: true });
    symlinkSync(at('disk'), join(at('x/a'), name));
  },
});
const absolute = (at) => ({ 'dfs.name.dir': `namenode/data,${at('disk')}` });

test.each([
  ['a name directory', absolute],
  ['a name directory by ..', () => ({ 'dfs.name.dir': '../../disk' })],
  ['a directory inside the original', (at) => ({ 'dfs.name.dir': at('x/a/name') })],
  ['a checkpoint directory', (at) => ({ 'fs.checkpoint.dir': at('disk') })],
  ['a data directory', (at) => ({ 'dfs.data.dir': at('disk') })],
  ['a local directory', (at) => ({ 'mapred.local.dir': at('disk') })],
  ['a linked directory', () => ({}), link('namenode/data')],
  ["a daemon's linked folder", () => ({}), link('datanode-node1')],
])('a copy cannot take %s from the original', async (_, conf, options?) => {
  const { at, start, copy } = await original(conf, options);
  copy('x/a', 'y/b');
  await expect(start('y/b')).rejects.toThrow(`the cluster in ${at('x/a')} still does`);
  await start('x/a');
});

test('a moved cluster keeps its directories, even from a copy that was made before', async () => {
  const { at, start, copy, move } = await original(absolute);
  copy('x/a', 'x/b');
  move('x/a', 'x/c');
  await expect(start('x/b')).rejects.toThrow(at('x/c'));
  await start('x/c');
  move('x/c', 'y/d');
  await start('y/d');
  await expect(start('x/b')).rejects.toThrow(at('y/d'));
});

test('a copy takes over once the original has gone, as after a move to another disk', async () => {
  const { at, start, copy } = await original(absolute);
  copy('x/a', 'y/b');
  rmSync(at('x/a'), { recursive: true });
  await start('y/b');
});

test('a copy that is given a copy of the directory is independent', async () => {
  const { at, start, copy } = await original(() => ({ 'dfs.name.dir': '../disk' }));
  copy('x/a', 'y/b');
  copy('x/disk', 'y/disk');
  await start('y/b');
  await start('x/a');
  expect(statSync(at('y/disk/.owner.json')).isFile()).toBe(true);
});

test('of two folders that release 0.1.3 left side by side, the older keeps the directory', async (context) => {
  const { at, start, copy } = await original(absolute, { isMarked: false });
  const bornMs = statSync(at('x/a')).birthtimeMs;
  context.skip(bornMs === 0, 'This file system keeps no times of birth.');
  await vi.waitUntil(() => Date.now() > bornMs + 20);
  copy('x/a', 'x/b');
  await expect(start('x/b')).rejects.toThrow(at('x/a'));
  await start('x/a');
});
