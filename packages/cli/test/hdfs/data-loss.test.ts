import { chmodSync, linkSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import * as fsShell from '@howdah/fs-shell';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startWebHdfs } from '../../../webhdfs/test/support.js';
import { fs as tool } from '../../src/hdfs/fs/fs.js';
import { invoke, QUIET, startShell } from './support.js';

const DRAFT = '.3f9c01d27be4._COPYING_';
const refusal = (message) => ({ code: 255, stderr: expect.stringMatching(message) });

/** A shell with the same `files` in HDFS and locally, and local `links`. */
async function withFiles(files, links = {}, conf = {}) {
  const shell = await startShell({ local: files, stored: files, conf });
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(shell.cwd, name));
  return { ...shell, both: async () => [await shell.tree(), shell.localTree()] };
}

describe('a command does not overwrite what it has just written', () => {
  const files = { 'jan/d/x': 'JAN', 'feb/d/x': 'FEB', 'feb/d/a': 'a', 'out/keep': '' };
  const routes = [
    ['-put -f', '', 'tree', 'localTree'],
    ['-moveFromLocal -f', '', 'tree', 'localTree'],
    ['-get -f', '', 'localTree', 'tree'],
    ['-moveToLocal -f', '', 'localTree', 'tree'],
    ['-cp -f', '', 'tree', 'tree'],
    ['-moveFromLocal -f', 'file:', 'localTree', 'localTree'],
  ];
  const sources = [
    ['jan/d/x feb/d/x', 'out/x'],
    ['{jan,none}/d/x f*/d/x', 'out/x'],
    ['jan/d feb/d', 'out/d/x'],
  ];
  test.each(routes.flatMap((route) => sources.map((source) => [...source, ...route])))(
    'sources %s, one %s, by %s %s',
    async (texts, written, verb, scheme, to, from) => {
      const shell = await withFiles(files);
      expect(await shell.fs(`${verb} ${texts} ${scheme}out`)).toMatchObject(
        refusal(/just written/),
      );
      expect((await shell[to]())[written]).toBe('JAN');
      expect((await shell[from]())['feb/d/x']).toBe('FEB');
    },
  );

  test('but merges trees that do not clash, and copies a file that is named twice', async () => {
    const { fs, tree } = await withFiles({ 'jan/d/x': 'x', 'feb/d/y': 'y', 'out/d/x': 'old' });
    expect(await fs('-moveFromLocal -f jan/d feb/d out')).toEqual(QUIET);
    expect(await fs('-cp -f jan/d/x j*/d/x out')).toEqual(QUIET);
    expect(await tree()).toMatchObject({ 'out/d/x': 'x', 'out/d/y': 'y', 'out/x': 'x' });
  });

  test('not through a link either', async () => {
    const shell = await withFiles({ a: 'A', b: 'B', 'out/a': 'old' }, { 'out/b': 'a' });
    expect(await shell.fs('-moveToLocal -f a b out')).toMatchObject(refusal(/just written/));
    expect([shell.localTree()['out/a'], (await shell.tree()).b]).toEqual(['A', 'B']);
  });

  test.each(['d/a d/.a.crc', 'd/.a.crc d/a', 'd'])('nor with -crc, of %s', async (texts) => {
    const stored = { 'd/a': 'a', 'd/.a.crc': 'notes' };
    const { fs, tree, localTree } = await startShell({ stored, local: { 'out/keep': '' } });
    expect((await fs(`-moveToLocal -f -crc ${texts} out`)).code).toBe(255);
    expect([await tree(), localTree()].flatMap(Object.values)).toEqual(
      expect.arrayContaining(['a', 'notes']),
    );
  });

  test('-crc rewrites the checksum files that a tree has', async () => {
    const { fs, localTree } = await startShell({ stored: { 'd/a': '', 'd/.a.crc': 'crc\0stale' } });
    expect(await fs('-get -crc d')).toEqual(QUIET);
    expect(localTree()).toEqual({ d: null, 'd/a': '', 'd/.a.crc': 'crc\0\0\0\x02\0' });
  });
});

describe('a command neither changes its sources nor reads its output', () => {
  const files = { 'a/x': 'A', 'd/x': 'D', 'd/d/d/x': 'deep', 'd/d/x': 'middle' };

  test.each([
    ['-cp -f a/x d/x d', /would change hdfs:\S+d\/x/],
    ['-cp -f d/d .', /would change/],
    ['-moveFromLocal -f d/d file:.', /would change/],
    ['-cp -f file:a/x file:hard', /onto itself/],
    ['-moveFromLocal -f a/x file:hard', /onto itself/],
    ['-mv file:d file:link/inner', /into itself/],
    ['-getmerge -f file:a a/x', /also a source/],
    ['-getmerge -f file:a/* hard', /also a source/],
    ['-appendToFile hdfs:a/x a/x', /also a source/],
  ])('%s is refused', async (line, message) => {
    const { fs, both, cwd } = await withFiles(files, { link: 'd/d' });
    linkSync(join(cwd, 'a/x'), join(cwd, 'hard'));
    const before = await both();
    expect(await fs(line)).toMatchObject(refusal(message));
    expect(await both()).toEqual(before);
  });

  test('a later argument does not match what an earlier one made', async () => {
    const { fs, tree } = await withFiles({ 'a/sub/x': 'x', 'out/keep': '' });
    expect(await fs('-cp a/sub out/sub/* out')).toMatchObject(refusal(/No such file/));
    expect(await tree()).not.toHaveProperty('out/x');
  });

  test('the other sources still move when one is the destination', async () => {
    const { fs, tree } = await withFiles({ a: 'a', 'd/x': 'x', z: 'z' });
    expect(await fs('-mv * d')).toMatchObject(refusal(/into itself/));
    expect(await tree()).toEqual({ d: null, 'd/a': 'a', 'd/x': 'x', 'd/z': 'z' });
  });

  test.each(['-cat file:*', '-text file:*', '-getmerge file:. -'])(
    '%s does not print the file that it prints to',
    async (line) => {
      const { fs, cwd } = await withFiles({ a: 'A', out: 'OUT' });
      const { dev, ino } = statSync(join(cwd, 'out'), { bigint: true });
      const result = await fs(line, { stdoutInode: `${dev}:${ino}` });
      expect(result).toMatchObject(refusal(/where the output goes/));
      expect(result.stdout).not.toContain('OUT');
    },
  );

  test.each([
    ['-moveFromLocal -f -p hdfs:/d/a WEB/d/a', /onto itself/],
    ['-moveFromLocal -f -p hdfs:/d/empty WEB/d', /onto itself/],
    ['-mv WEB/d /d/inner', /into itself/],
    ['-appendToFile WEB/d/a /d/a', /also a source/],
  ])('%s is refused, where WEB is the same cluster', async (line, message) => {
    const { hdfs, call, authority, token, stop } = await startWebHdfs();
    onTestFinished(() => (vi.unstubAllEnvs(), stop()));
    vi.stubEnv('HADOOP_TOKEN', token);
    await call('PUT', '/d/a?op=CREATE', { body: 'abc' });
    await call('PUT', '/d/empty?op=CREATE');
    const before = await hdfs.list('/d');
    const result = await invoke(tool, line.replace('WEB', `webhdfs://${authority}`), { hdfs });
    expect(result).toMatchObject(refusal(message));
    expect(await hdfs.list('/d')).toEqual(before);
  });
});

describe('paths', () => {
  const files = { 'd/sub/x': 'x', 'far/real/y': 'y', 'far/z': 'far', z: 'near' };
  const links = { link: 'far/real' };

  const verbs = ['-rm -r', '-rmr -f', '-rmdir', '-mv', '-moveToLocal', '-moveFromLocal'];
  test.each(verbs)('%s refuses a last part of . or ..', async (verb) => {
    const { fs, both } = await withFiles(files, links);
    const before = await both();
    for (const scheme of ['', 'hdfs:', 'file:']) {
      for (const path of ['.', './', 'd/.', 'd/sub/..', 'd/sub/..//', 'link/..', 'd/*/..']) {
        const line = `${verb} ${scheme}${path} ${verb.startsWith('-m') ? 'new' : ''}`;
        expect(await fs(line)).toMatchObject(refusal(/ends in \. or \.\./));
      }
    }
    expect(await both()).toEqual(before);
  });

  test.each([
    ['-rm file:typo/../z', /no directory/],
    ['-rm file:z/../z', /no directory/],
    ['-rm file:z/', /no directory/],
    ['-rm -r file:link/', /is a link/],
    ['-mv file:link/ file:new', /is a link/],
    ['-get -f z typo/../z', /no directory/],
  ])('%s is refused', async (line, message) => {
    const { fs, both } = await withFiles(files, links);
    const before = await both();
    expect(await fs(line)).toMatchObject(refusal(message));
    expect(await both()).toEqual(before);
  });

  test('.. after a local link leads above its target', async () => {
    const { fs, localTree } = await withFiles(files, links);
    expect((await fs('-cat file:link/../z')).stdout).toBe('far');
    expect(await fs('-get d/sub/x link/..')).toEqual(QUIET);
    expect((await fs('-rm file:link/../z')).code).toBe(0);
    expect(localTree()).toMatchObject({ z: 'near', 'far/x': 'x' });
    expect(localTree()).not.toHaveProperty('far/z');
  });

  test('a local glob with a final slash matches only folders', async () => {
    const { fs, localTree } = await withFiles(files);
    expect((await fs('-rm -r file:*/')).code).toBe(0);
    expect(localTree()).toEqual({ z: 'near' });
  });

  test('a local path that leads nowhere is simply missing', async () => {
    const { fs } = await withFiles(files, { broken: 'nowhere' });
    expect(await fs('-rm -f file:typo/../z')).toEqual(QUIET);
    for (const path of ['typo/../z', 'z/', 'broken']) {
      expect(await fs(`-test -e file:${path}`)).toEqual({ ...QUIET, code: 1 });
    }
  });

  test('a wildcard does not remove the trash', async () => {
    const { fs, tree } = await withFiles({ a: 'a', b: 'b' }, {}, { 'fs.trash.interval': '10' });
    expect(await fs('-rm -r a *')).toMatchObject({ code: 0 });
    expect(await fs('-rm -r -f *')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/Kept the trash/),
    });
    expect(Object.values(await tree()).filter(Boolean)).toEqual(['a', 'b']);
    await fs('-rm -r -skipTrash *');
    expect(await tree()).toEqual({});
  });
});

describe.each(['hdfs:', 'file:'])('what is not data, in %s', (at) => {
  const sides = { [`o/${DRAFT}`]: 'half', 'o/p2._COPYING_': 'half', 'o/.p0.crc': 'crc\0' };
  const parts = { 'o/p0': '0', 'o/p1': '1' };

  test('-getmerge and globs leave out unfinished copies and checksum files', async () => {
    const { fs } = await withFiles({ ...parts, ...sides, 'o/_SUCCESS': '{}' });
    expect(await fs(`-getmerge ${at}o -`)).toEqual({ ...QUIET, stdout: '01' });
    expect((await fs(`-cat ${at}o/[^_]*`)).stdout).toBe('01');
    expect((await fs(`-cat ${at}o/*.crc ${at}o/p2._COPYING_`)).stdout).toBe('crc\0half');
    await fs(`-rm ${at}o/*`);
    expect((await fs(`-cat ${at}o/.*`)).stdout).toBe('halfcrc\0');
  });

  test('-getmerge refuses a subfolder, or takes it with -R', async () => {
    const { fs, localTree } = await withFiles({ ...parts, 'o/2025/q1/x': 'x' });
    expect(await fs(`-getmerge ${at}o all`)).toMatchObject(refusal(/folder, 2025\. Add -R/));
    expect(await fs(`-getmerge ${at}o/* -`)).toMatchObject({ ...refusal(/q1/), stdout: '' });
    expect(localTree()).not.toHaveProperty('all');
    expect(await fs(`-getmerge -R ${at}o -`)).toEqual({ ...QUIET, stdout: 'x01' });
  });

  test.each(['o', '-R o', 'o/*'])('-getmerge %s names the hidden folders', async (words) => {
    const hidden = { 'o/_logs/l': 'log', 'o/_temporary/t': 'lost', 'o/_SUCCESS': '' };
    const { fs } = await withFiles({ ...parts, ...hidden });
    const stderr = expect.stringMatching(/^.*Left out.*_logs.*\n.*_temporary.*\n$/);
    const line = `-getmerge ${words.replace('o', `${at}o`)} -`;
    expect(await fs(line)).toEqual({ code: 0, stdout: '01', stderr });
  });

  test('-getmerge refuses the output of an unfinished job', async () => {
    const { fs } = await withFiles({ ...parts, 'o/_temporary/p2': '2' });
    expect(await fs(`-getmerge ${at}o -`)).toMatchObject(refusal(/has not finished/));
    expect(await fs(`-getmerge ${at}o/p* -`)).toEqual({ ...QUIET, stdout: '01' });
  });

  test('a copy of a tree names and leaves out an unfinished copy, and a move is refused', async () => {
    const { fs, both } = await withFiles({ ...parts, [`o/${DRAFT}`]: 'half' });
    const before = await both();
    const other = at === 'hdfs:' ? 'file:' : 'hdfs:';
    expect(await fs(`-mv ${at}o ${other}new`)).toMatchObject(refusal(/unfinished copy/));
    expect(await both()).toEqual(before);
    const { code, stderr } = await fs(`-cp ${at}o ${other}new`);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^cp: Left out.*_COPYING_\n$/)]);
    expect((await fs(`-ls ${other}new`)).stdout).toMatch(/^Found 2 items/);
  });
});

describe('a failed append', () => {
  const blocks = Buffer.alloc(5000, 'x');

  test.each(['log', 'missing'])('to %s leaves no trace when its source fails', async (name) => {
    const { fs, tree } = await startShell({ stored: { log: 'old' } });
    async function* stdin() {
      yield blocks;
      throw new HowdahError('IO_ERROR', 'The source broke.');
    }
    expect(await fs(`-appendToFile - ${name}`, { stdin })).toMatchObject(refusal(/source broke/));
    expect(await tree()).toEqual({ log: 'old' });
  });

  test('leaves no trace after Ctrl-C, though that ends its input first', async () => {
    const { fs, tree } = await startShell({ stored: { log: 'old' } });
    async function* stdin() {
      yield blocks;
      setImmediate(() => process.listeners('SIGINT').at(-1)('SIGINT'));
    }
    await expect(fs('-appendToFile - log', { stdin })).rejects.toThrow('stopped by SIGINT');
    expect(await tree()).toEqual({ log: 'old' });
  });
});

test('-tail -f ends when another file takes the name, even a longer one', async () => {
  const { fs } = await startShell({ stored: { log: 'old' } });
  const clock = {
    now: Date.now,
    schedule: (work) => (
      void fs('-put -f - log', { input: 'longer' }).then(work),
      { unsubscribe() {} }
    ),
  };
  const result = await fs('-tail -f log', { clock });
  expect(result).toMatchObject({ ...refusal(/replaced by another file/), stdout: 'old' });
});

describe.each(['', 'file:'])(
  'a name that a command has removed is still no glob, at "%s"',
  (at) => {
    const files = { 'a[1]/b': 'named', 'a1/b': 'kept' };
    const kept = { a1: null, 'a1/b': 'kept' };
    const left = async ({ both }) => (await both())[at ? 1 : 0];

    test.each(['a[1]', 'a[1]/b', 'a[1]/*'])('-rm -r a[1] %s', async (second) => {
      const shell = await withFiles(files);
      expect(await shell.fs(`-rm -r ${at}a[1] ${at}${second}`)).toMatchObject(
        refusal(/No such file/),
      );
      expect(await left(shell)).toEqual(kept);
    });

    test('-f ignores it, and globs may overlap', async () => {
      const shell = await withFiles({ ...files, xy: '', zy: '' });
      expect(await shell.fs(`-rm -r -f ${at}a[1] ${at}a[1]/b`)).toMatchObject({ code: 0 });
      expect(await shell.fs(`-rm ${at}x* ${at}*y`)).toMatchObject({ code: 0, stderr: '' });
      expect(await left(shell)).toEqual(kept);
    });

    test('-rmdir', async () => {
      const shell = await withFiles({});
      await shell.fs(`-mkdir ${at}a[1] ${at}a1`);
      expect(await shell.fs(`-rmdir ${at}a[1] ${at}a[1]`)).toMatchObject(refusal(/No such file/));
      expect(await left(shell)).toEqual({ a1: null });
    });
  },
);

describe('a move to another disk', () => {
  /** Moves `name` to `<name>.moved`, on a volume that has `changes` and cannot rename it. */
  async function move(cwd, name, changes = {}) {
    const { volume: local, path } = await new fsShell.Places(cwd, undefined).parse(name, 'file');
    const rename = async (from, ...rest) => {
      if (from === path) throw new HowdahError('UNSUPPORTED', 'It is another disk.');
      return local.rename(from, ...rest);
    };
    const volume = { ...local, rename, ...changes };
    const options = { signal: new AbortController().signal, onCleanupError: expect.unreachable };
    const source = await fsShell.entryAt({ volume, path });
    await fsShell.moveEntry(source, { volume, path: `${path}.moved` }, options);
  }

  test('keeps modes and times, as a rename does', async () => {
    const { cwd } = await withFiles({ f: 'f', 'd/g': 'g' });
    for (const name of ['f', 'd/g', 'd']) {
      chmodSync(join(cwd, name), 0o700);
      utimesSync(join(cwd, name), 1000, 1000);
    }
    for (const name of ['f', 'd']) await move(cwd, name);
    for (const name of ['f.moved', 'd.moved', 'd.moved/g']) {
      const { mode, mtimeMs } = statSync(join(cwd, name));
      expect([mode & 0o777, mtimeMs], name).toEqual([0o700, 1_000_000]);
    }
  });

  test('works where neither can be set', async () => {
    const { cwd, localTree } = await withFiles({ 'd/g': 'g' });
    const refuse = () => Promise.reject(new HowdahError('PERMISSION_DENIED', 'No modes here.'));
    await move(cwd, 'd', { setPermission: refuse, setTimes: refuse });
    expect(localTree()).toEqual({ 'd.moved': null, 'd.moved/g': 'g' });
  });
});
