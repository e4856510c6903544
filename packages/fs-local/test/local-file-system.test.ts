import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as nodeFs from 'node:fs';
import { open } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { fileSystemSuite } from '@howdah/conformance';
import { baseName } from '@howdah/contracts';
import { readAll } from '@howdah/io';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startScript } from '../../../test/support/script.js';
import { localFileSystem } from '../src/local-file-system.js';

const { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } = nodeFs;
const newFolder = () => nodeFs.mkdtempSync(resolve(tmpdir(), 'howdah-local-'));

vi.mock('node:fs', async (importOriginal) => {
  const original = await importOriginal();
  const fsync = (...args) => original.default.fsync(...args);
  const fdatasync = (...args) => original.default.fdatasync(...args);
  const renameSync = (...args) => original.default.renameSync(...args);
  const read = (...args) => original.default.read(...args);
  return { ...original, linkSync: vi.fn(original.linkSync), read, fsync, fdatasync, renameSync };
});

fileSystemSuite({
  test,
  strict: true,
  quick: true,
  factory() {
    const root = newFolder();
    const close = () => rmSync(root, { recursive: true });
    return { fileSystem: localFileSystem({ blockSizeBytes: 4096 }), root, close };
  },
});

describe('on a real disk', async () => {
  const probe = await open(import.meta.filename);
  const fileHandles = Object.getPrototypeOf(probe);
  await probe.close();

  const fs = localFileSystem();
  const namesIn = async (path) => (await fs.list(path)).map((entry) => baseName(entry.path));
  const textOf = async (path) => new TextDecoder().decode(await readAll(fs.read(path)));
  let root;
  beforeEach(() => void (root = newFolder()));
  afterEach(() => void [vi.restoreAllMocks(), rmSync(root, { recursive: true })]);

  test('blocks have 64 MiB and no nodes', async () => {
    writeFileSync(`${root}/a`, '');
    nodeFs.truncateSync(`${root}/a`, 2 ** 26 + 1);
    expect(await fs.blockLocations(`${root}/a`)).toEqual([
      { offset: 0, sizeBytes: 2 ** 26, nodes: [] },
      { offset: 2 ** 26, sizeBytes: 1, nodes: [] },
    ]);
    expect(() => localFileSystem({ blockSizeBytes: 0 })).toThrow('blockSizeBytes must be');
  });

  test('a read stays one chunk ahead, and closes its file when the loop is left', async () => {
    writeFileSync(`${root}/a`, new Uint8Array(5 * 2 ** 20));
    const original = nodeFs.default.read;
    let ended = 0;
    const read = vi
      .spyOn(nodeFs.default, 'read')
      .mockImplementation((fd, into, place, done) =>
        original(fd, into, place, (...result) => (ended++, done(...result))),
      );
    syncBuiltinESMExports();
    onTestFinished(() => (read.mockRestore(), syncBuiltinESMExports()));
    for await (const chunk of fs.read(`${root}/a`)) {
      expect(chunk.length).toBe(2 ** 20);
      break;
    }
    expect(read).toHaveBeenCalledTimes(2);
    expect(ended).toBe(2);
    expect(() => nodeFs.fstatSync(read.mock.calls[0][0])).toThrow('EBADF');
  });

  /** From now on, the inode of each file or directory that is synced. */
  function watchSyncs() {
    const synced = [];
    const note = (fd, done) => done(null, synced.push(nodeFs.fstatSync(fd).ino));
    // Not through the mock, which a module that an earlier test file loaded does not see.
    const fsync = vi.spyOn(nodeFs.default, 'fsync').mockImplementation(note);
    syncBuiltinESMExports();
    onTestFinished(() => (fsync.mockRestore(), syncBuiltinESMExports()));
    return synced;
  }

  test('close syncs the file and then its name', async () => {
    const writer = await fs.create(`${root}/a`);
    const synced = watchSyncs();
    await writer.close();
    expect(synced).toEqual([`${root}/a`, root].map((path) => nodeFs.statSync(path).ino));
  });

  test('a failure of the sync behind a long write is not lost', async () => {
    const fail = (_fd, done) => done({ code: 'EIO' });
    const fdatasync = vi.spyOn(nodeFs.default, 'fdatasync').mockImplementation(fail);
    syncBuiltinESMExports();
    onTestFinished(() => (fdatasync.mockRestore(), syncBuiltinESMExports()));
    const writer = await fs.create(`${root}/a`);
    await writer.write(new Uint8Array(9 * 2 ** 20));
    await expect(writer.close()).rejects.toMatchObject({ code: 'IO_ERROR' });
  });

  test('mkdirs, rename and delete sync the directories that they change (FS-46, FS-47)', async () => {
    writeFileSync(`${root}/file`, '');
    const synced = watchSyncs();
    await fs.mkdirs(`${root}/a`);
    const [outer, inner] = [root, `${root}/a`].map((path) => nodeFs.statSync(path).ino);
    expect(synced.splice(0)).toEqual([outer]);
    await fs.rename(`${root}/file`, `${root}/a/file`);
    expect(new Set(synced.splice(0))).toEqual(new Set([outer, inner]));
    await fs.delete(`${root}/a/file`);
    expect(synced).toEqual([inner]);
  });

  test('a rename of a directory that another process wins gives ALREADY_EXISTS (FS-56)', async () => {
    for (const name of ['mine', 'theirs']) mkdirSync(`${root}/${name}/job`, { recursive: true });
    const { renameSync } = nodeFs.default;
    const rename = vi.spyOn(nodeFs.default, 'renameSync').mockImplementationOnce((from, to) => {
      renameSync(`${root}/theirs`, to);
      renameSync(from, to);
    });
    syncBuiltinESMExports();
    onTestFinished(() => (rename.mockRestore(), syncBuiltinESMExports()));
    const renaming = fs.rename(`${root}/mine`, `${root}/lock`);
    await expect(renaming).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
  });

  test('after a failed write, close does not claim that the file is whole', async () => {
    const writer = await fs.create(`${root}/a`);
    vi.spyOn(fileHandles, 'writeFile').mockRejectedValueOnce({ code: 'ENOSPC' });
    await expect(writer.write(Uint8Array.of(1))).rejects.toMatchObject({ code: 'STORAGE_FULL' });
    await expect(writer.close()).rejects.toMatchObject({ code: 'STORAGE_FULL' });
  });

  test('reading follows links, and deleting and renaming do not', async () => {
    for (const name of ['data', 'out']) mkdirSync(`${root}/${name}`);
    writeFileSync(`${root}/data/a`, 'text');
    for (const link of ['link', 'out/link']) symlinkSync(`${root}/data`, `${root}/${link}`);
    symlinkSync(`${root}/data/a`, `${root}/out/file`);
    expect(await fs.list(`${root}/out`)).toMatchObject([{ sizeBytes: 4 }, { type: 'directory' }]);
    expect(await textOf(`${root}/out/link/a`)).toBe('text');

    await fs.rename(`${root}/out/file`, `${root}/out/moved`);
    expect(nodeFs.readlinkSync(`${root}/out/moved`)).toBe(`${root}/data/a`);
    for (const name of ['link', 'out']) await fs.delete(`${root}/${name}`, { recursive: true });
    expect(await namesIn(root)).toEqual(['data']);
    expect(await textOf(`${root}/data/a`)).toBe('text');
  });

  test('rename does not replace even a dangling link', async () => {
    writeFileSync(`${root}/file`, '');
    mkdirSync(`${root}/folder`);
    symlinkSync('nowhere', `${root}/link`);
    for (const name of ['file', 'folder']) {
      const renaming = fs.rename(`${root}/${name}`, `${root}/link`);
      await expect(renaming).rejects.toMatchObject({ code: 'ALREADY_EXISTS' });
    }
  });

  test('rename works, and does not replace, on a disk without hard links', async () => {
    const refuse = () => {
      throw Object.assign(new Error('Not permitted.'), { code: 'EPERM' });
    };
    vi.mocked(nodeFs.linkSync).mockImplementationOnce(refuse).mockImplementationOnce(refuse);
    for (const name of ['a', 'b']) writeFileSync(`${root}/${name}`, name);
    await expect(fs.rename(`${root}/a`, `${root}/b`)).rejects.toThrow(`${root}/b already exists`);
    await fs.rename(`${root}/a`, `${root}/c`);
    expect(await namesIn(root)).toEqual(['b', 'c']);
    expect(readFileSync(`${root}/b`, 'utf8')).toBe('b');
  });

  describe.each([
    ['a dangling link', (path) => symlinkSync('nowhere', path), 'is a link to nowhere'],
    ['a loop of links', (path) => symlinkSync(path, path), 'leads into a loop'],
    ['a named pipe', (path) => execFileSync('mkfifo', [path]), 'is a named pipe'],
  ])('%s', (_, make, problem) => {
    test('fails every use with an error that names it, and can be deleted', async () => {
      const path = `${root}/odd`;
      make(path);
      for (const use of [fs.status, fs.list, fs.blockLocations, textOf, () => fs.list(root)]) {
        await expect(use(path)).rejects.toThrow(`${path} ${problem}`);
      }
      await expect(fs.create(path, { overwrite: true })).rejects.toThrow(`${path} ${problem}`);
      expect(await fs.delete(path)).toBe(true);
    });

    test('that is hidden is listed, and fails only when it is read', async () => {
      for (const name of ['.#notes', '_odd']) make(`${root}/${name}`);
      expect(await namesIn(root)).toEqual(['.#notes', '_odd']);
      await expect(textOf(`${root}/.#notes`)).rejects.toThrow(`${root}/.#notes ${problem}`);
    });
  });

  test('a socket is listed, and fails only when it is read', async () => {
    const server = createServer().listen(`${root}/s`);
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    expect(await namesIn(root)).toEqual(['s']);
    await expect(textOf(`${root}/s`)).rejects.toThrow(`${root}/s is a socket`);
  });

  // macOS does not let such a name be made.
  test.runIf(process.platform === 'linux')('a name that is not UTF-8 is named in hex', async () => {
    mkdirSync(`${root}/in`);
    const write = (name) =>
      writeFileSync(Buffer.concat([Buffer.from(`${root}/in/`), Buffer.from(name, 'latin1')]), '');
    write('.café');
    expect(await fs.list(`${root}/in`)).toHaveLength(1);
    write('café');
    await expect(fs.list(`${root}/in`)).rejects.toThrow(/in\/caf. is not valid UTF-8.*636166e9/);
    await fs.delete(`${root}/in`, { recursive: true });
    expect(existsSync(`${root}/in`)).toBe(false);
  });

  test('an unreadable file is an error that names it', async () => {
    nodeFs.chmodSync(root, 0o755);
    writeFileSync(`${root}/secret`, 'text', { mode: 0 });
    const { nextLine } = startScript(`
      import { localFileSystem } from './packages/fs-local/src/local-file-system.js';
      if (process.getuid() === 0) process.setuid(65534);
      await localFileSystem().read(${JSON.stringify(`${root}/secret`)}).next()
        .catch((error) => console.log(error.code, error.message));`);
    expect(await nextLine()).toContain(
      `PERMISSION_DENIED ${root}/secret is not accessible to this user`,
    );
  });

  test('a large folder is listed whole and in order', async () => {
    const names = Array.from({ length: 1000 }, (_, index) => `part-${index}`);
    for (const name of names) writeFileSync(`${root}/${name}`, '');
    expect(await namesIn(root)).toEqual(names.sort());
  });
});
