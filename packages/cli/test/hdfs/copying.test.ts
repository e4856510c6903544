import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { checksum } from '@howdah/io';
import * as fsShell from '@howdah/fs-shell';
import { describe, expect, test, vi } from 'vitest';
import { QUIET, sink, startShell } from './support.js';

const big = 'abcdefg'.repeat(1000);
const folder = { 'd/big': big, 'd/.hidden': 'h', 'd/empty': '', 'd/sub/deep/c': 'c' };

describe('copying', () => {
  test('a folder goes in, across and out again, whole', async () => {
    const { fs, tree, localTree } = await startShell({ local: folder });
    await fs('-mkdir file:d/bare');
    const before = localTree();
    expect(await fs('-put d')).toEqual(QUIET);
    expect(await tree()).toEqual(before);
    expect(await fs('-cp d /new/parents/d')).toEqual(QUIET);
    await fs('-rmr file:d');
    expect(await fs('-copyToLocal /new/*/d')).toEqual(QUIET);
    expect(localTree()).toEqual(before);
  });

  test('- is standard input or output', async () => {
    const { fs } = await startShell({ local: { tail: '!' } });
    expect(await fs('-put - a', { input: big })).toEqual(QUIET);
    expect(await fs('-appendToFile tail tail a')).toEqual(QUIET);
    expect(await fs('-appendToFile - b', { input: 'new' })).toEqual(QUIET);
    expect((await fs('-appendToFile tail nope a')).code).toBe(255);
    expect((await fs('-get a b -')).stdout).toBe(`${big}!!new`);
  });

  test('-getmerge joins the files of a directory in order', async () => {
    const stored = { 'out/_SUCCESS': '', 'out/_logs/l': 'log', 'out/p1': 'b', 'out/p0': 'a' };
    const { fs, localTree } = await startShell({ stored });
    await fs('-getmerge out plain');
    await fs('-getmerge out old addnl');
    await fs('-getmerge -nl -skip-empty-file out new');
    expect(localTree()).toEqual({ plain: 'ab', old: '\na\nb\n', new: 'a\nb\n' });
    expect(await fs('-getmerge file:. all')).toEqual(QUIET);
    expect(localTree().all).toBe('a\nb\n\na\nb\nab');
  });

  test('-p keeps modes and times, and -crc writes checksums', async () => {
    const { fs, cwd } = await startShell({ local: folder });
    for (const name of ['d/big', 'd/sub']) {
      chmodSync(join(cwd, name), name === 'd/big' ? 0o440 : 0o750);
      utimesSync(join(cwd, name), 5000, 5000);
    }
    await fs('-put -p d');
    expect(await fs('-get -p -crc d e')).toEqual(QUIET);
    expect(statSync(join(cwd, 'e/big'))).toMatchObject({ mode: 0o100440, mtimeMs: 5_000_000 });
    expect(statSync(join(cwd, 'e/sub'))).toMatchObject({ mode: 0o40750, mtimeMs: 5_000_000 });
    const sums = readFileSync(join(cwd, 'e/.big.crc'));
    expect(sums.toString('hex', 0, 8)).toBe('6372630000000200');
    expect(sums).toHaveLength(8 + 14 * 4);
    expect(sums.readUInt32BE(8 + 13 * 4)).toBe(checksum(Buffer.from(big.slice(13 * 512))));
  });

  test('a long transfer shows a bar, on a terminal only', async () => {
    const { fs } = await startShell({ local: { 'b\x1big': big } });
    let nowMs = 0;
    const clock = { now: () => (nowMs += 1000) };
    const stderr = Object.assign(sink(), { isTTY: true });
    await fs('-put b* shown', { stderr, clock });
    expect(String(stderr.bytes())).toContain(`${'█'.repeat(30)}  6.84 KB of 6.84 KB  b\\x1big`);
    expect(await fs('-put b* unseen', { clock })).toEqual(QUIET);
  });
});

describe('nothing is lost', () => {
  const local = { a: 'local', 'd/x': 'local', 'd/y': 'local' };
  const stored = { a: 'stored', b: 'b', 'd/x': 'stored', 'd/z': 'stored' };

  test.each([
    ['-put a a', /already exists.*-f/],
    ['-put d .', /already exists/],
    ['-put - a', /already exists/],
    ['-get a a', /already exists/],
    ['-getmerge d a', /already exists/],
    ['-cp b a', /already exists/],
    ['-mv b a', /already exists/],
    ['-moveFromLocal a a', /already exists/],
    ['-moveToLocal d .', /already exists/],
    ['-put -f d a', /not a directory/],
    ['-put -f - d', /is a directory/],
    ['-put a a/b', /not a directory/],
    ['-put a nope/', /named as one/],
    ['-cp -f a b nope', /several sources/],
    ['-mv d/* nope', /several matches/],
    ['-mv a nope/a', /does not exist/],
    ['-cp -f a a', /onto itself/],
    ['-cp -f d .', /onto itself/],
    ['-cp d d/new/inner', /into itself/],
    ['-cp / /all', /into itself/],
    ['-mv d d/inner', /into itself/],
    ['-moveFromLocal -f a file:a', /onto itself/],
    ['-appendToFile a d b', /is a directory/],
  ])('%s is refused', async (line, message) => {
    const { fs, tree, localTree } = await startShell({ local, stored });
    const before = [await tree(), localTree()];
    expect(await fs(line)).toMatchObject({ code: 255, stderr: expect.stringMatching(message) });
    expect([await tree(), localTree()]).toEqual(before);
  });

  test('-f replaces files, keeps their modes and merges folders', async () => {
    const { fs, tree } = await startShell({ local, stored });
    await fs('-chmod 600 a');
    expect(await fs('-put -f a d .')).toEqual(QUIET);
    expect(await tree()).toEqual({ ...stored, ...local, d: null });
    expect((await fs('-stat %a a')).stdout).toBe('600\n');
  });

  test('the old file remains until the new one is complete, and after a failure', async () => {
    const { fs, tree } = await startShell({ stored: { a: 'old' } });
    async function* stdin() {
      yield Buffer.from(big);
      expect((await fs('-cat a')).stdout).toBe('old');
      throw new HowdahError('IO_ERROR', 'The source broke.');
    }
    expect((await fs('-put -f - a', { stdin })).stderr).toBe('put: The source broke.\n');
    expect(await tree()).toEqual({ a: 'old' });
  });

  test('a file that appears during a put is not replaced', async () => {
    const { fs, tree } = await startShell();
    async function* stdin() {
      await fs('-put - a', { input: 'first' });
      yield Buffer.from('second');
    }
    expect((await fs('-put - a', { stdin })).code).toBe(255);
    expect(await tree()).toEqual({ a: 'first' });
  });

  test('a move that fails midway keeps its source, and leaves not even a parent', async () => {
    const { fs, hdfs, tree, localTree } = await startShell({ local: folder });
    const before = localTree();
    await hdfs.admin.setQuota(hdfs.home, { spaceQuotaBytes: 15_000 });
    const { code, stderr } = await fs('-moveFromLocal d new/d');
    expect([code, stderr]).toEqual([
      255,
      expect.stringMatching(/Cannot write \/user\/ann\/new\/d\/.*quota/),
    ]);
    expect([await tree(), localTree()]).toEqual([{}, before]);

    await hdfs.admin.setQuota(hdfs.home, { spaceQuotaBytes: null });
    expect(await fs('-moveFromLocal d .')).toEqual(QUIET);
    expect([await tree(), localTree()]).toEqual([before, {}]);
    expect(await fs('-mv d file:.')).toEqual(QUIET);
    expect([await tree(), localTree()]).toEqual([{}, before]);
  });

  test('a move keeps a source that changes, or is still being written', async () => {
    const { fs, hdfs, cwd, localTree } = await startShell({ local: folder });
    const rename = hdfs.rename.bind(hdfs);
    vi.spyOn(hdfs, 'rename').mockImplementation((...args) => {
      writeFileSync(join(cwd, 'd/sub/late'), 'late');
      return rename(...args);
    });
    expect((await fs('-moveFromLocal d .')).stderr).toMatch(/changed while it was copied/);
    expect(localTree()['d/sub/late']).toBe('late');
    await hdfs.create('/user/ann/open');
    expect((await fs('-moveToLocal open .')).stderr).toMatch(/still being written/);
  });

  test.each(['d', 'd/big'])('a get of %s that is stopped leaves nothing', async (name) => {
    const { hdfs, cwd, localTree } = await startShell({ stored: folder });
    const places = new fsShell.Places(cwd, async () => hdfs);
    const source = await fsShell.entryAt(await places.parse(name, 'hdfs'));
    const stop = new AbortController();
    const options = {
      signal: stop.signal,
      onCleanupError: expect.unreachable,
      onBytes: () => stop.abort(new Error('Ctrl-C')),
    };
    await expect(
      fsShell.copyEntry(source, await places.parse('a/b', 'file'), options),
    ).rejects.toThrow('Ctrl-C');
    expect(localTree()).toEqual({});
  });

  test('a temporary file that cannot be removed is reported', async () => {
    const { fs, hdfs } = await startShell();
    async function* stdin() {
      yield Buffer.from('x');
      await hdfs.admin.safeMode('enter');
      throw new HowdahError('IO_ERROR', 'The source broke.');
    }
    expect((await fs('-put - a', { stdin })).stderr).toMatch(
      /copy hdfs:\S+_COPYING_ could not be removed/,
    );
    expect((await fs('-put - b')).stderr).toMatch(/^put: [^\n]*safe mode[^\n]*\n$/);
  });
});

describe('local links and pipes', () => {
  async function withLinks(links) {
    const shell = await startShell({ local: { 'd/a': 'a', 'kept/k': 'k' }, stored: { s: 's' } });
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(shell.cwd, name));
    return shell;
  }

  test('a copy follows links; a removal and -chmod -R do not', async () => {
    const { fs, tree, localTree } = await withLinks({ 'd/link': '../kept', top: 'kept' });
    const mode = await fs('-stat %a file:kept file:kept/k');
    await fs('-chmod -R 711 file:d');
    expect(await fs('-stat %a file:kept file:kept/k')).toEqual(mode);
    expect(await fs('-moveFromLocal d .')).toEqual(QUIET);
    expect((await fs('-rm file:top')).code).toBe(0);
    expect((await tree())['d/link/k']).toBe('k');
    expect(localTree()).toEqual({ kept: null, 'kept/k': 'k' });
  });

  test.each([
    [{ 'd/loop': '.' }, '-put d', /loop of symbolic links/],
    [{ 'd/broken': 'nowhere' }, '-put d', /link to nowhere/],
    [{ alias: 'd' }, '-cp file:d file:alias/inner', /into itself/],
    [{ 'd/out': '../kept' }, '-cp file:d file:kept', /into itself/],
    [{ alias: 'd/a' }, '-moveFromLocal -f d/a file:alias', /onto itself/],
  ])('with the links %j, %s is refused', async (links, line, message) => {
    const { fs, tree, localTree } = await withLinks(links);
    const before = localTree();
    expect((await fs(line)).stderr).toMatch(message);
    expect([await tree(), localTree()]).toEqual([{ s: 's' }, before]);
  });

  test('-f writes through a link, and never replaces a pipe', async () => {
    const { fs, cwd, localTree } = await withLinks({ alias: 'd/a' });
    execFileSync('mkfifo', [join(cwd, 'pipe')]);
    expect(await fs('-get -f s alias')).toEqual(QUIET);
    expect((await fs('-get -f s pipe')).stderr).toMatch(/named pipe/);
    expect(localTree()).toMatchObject({ alias: '<special>', 'd/a': 's', pipe: '<special>' });
    expect((await fs('-ls file:.')).stdout).toMatch(/^Found 4 items\n[^]* file:\/.*\/pipe\n$/);
  });
});
