import fs, { chmodSync, fstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { disk } from '@howdah/storage-disk';
import { afterEach, expect, test, vi } from 'vitest';
import { startScript } from '../../../test/support/script.js';
import { newFolder, openDisk } from './folder.js';

const probe = await open(import.meta.filename);
const fileHandles = Object.getPrototypeOf(probe);
await probe.close();

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  syncBuiltinESMExports();
});

/** Puts `effect` in place of `fsync` or `fdatasync`. It returns the call's error, if any. */
function replaceSync(name, effect) {
  vi.spyOn(fs, name).mockImplementation((descriptor, done) => done(effect(descriptor)));
  syncBuiltinESMExports();
}

test('only its owner can enter the folder, whether it is temporary, new or old', () => {
  const old = newFolder();
  chmodSync(old, 0o777);
  for (const location of [undefined, join(newFolder(), 'a/b'), old]) {
    expect(statSync(openDisk(location).location).mode & 0o777).toBe(0o700);
  }
});

test('in TMPDIR, .. after a link is the folder above its target', () => {
  const top = fs.realpathSync(newFolder());
  mkdirSync(join(top, 'real/deep'), { recursive: true });
  symlinkSync('real/deep', join(top, 'link'));
  vi.stubEnv('TMPDIR', `${top}/link/..`);
  expect(dirname(openDisk().location)).toBe(join(top, 'real'));
});

test('a location that cannot be a folder is refused', () => {
  const file = join(newFolder(), 'file');
  writeFileSync(file, '');
  expect(() => disk({ location: file })).toThrow(`${file} cannot be a folder`);
  expect(() => disk({ location: join(file, 'below') })).toThrow('a file is in the way');
  expect(() => disk({ location: '' })).toThrow('location is empty');
});

test("what is not the storage's own is not listed", async () => {
  const storage = openDisk();
  for (const name of ['.DS_Store', 'Notes.txt', 'edits~', 'edits']) {
    writeFileSync(join(storage.location, name), '');
  }
  for (const name of ['lost+found', 'backup']) mkdirSync(join(storage.location, name));
  expect(await storage.list()).toEqual(['edits']);
});

test('each promise of durability is kept by a sync of the file, the folder or both', async () => {
  const synced = [];
  replaceSync('fsync', (fd) => void synced.push(fstatSync(fd).isDirectory() ? 'folder' : 'file'));
  const syncsOf = (work) => work.then(() => synced.splice(0));
  const storage = openDisk();

  const writer = await storage.create('a');
  expect(await syncsOf(writer.append(Uint8Array.of(1)))).toEqual([]);
  expect(await syncsOf(writer.sync())).toEqual(['file', 'folder']);
  await writer.append(Uint8Array.of(2));
  expect(await syncsOf(writer.close())).toEqual(['file']);
  expect(await syncsOf((await storage.append('a')).close())).toEqual(['file', 'folder']);
  expect(await syncsOf(storage.truncate('a', 1))).toEqual(['file']);
  expect(await syncsOf(storage.rename('a', 'b'))).toEqual(['folder']);
  expect(await syncsOf(storage.delete('b'))).toEqual(['folder']);

  const [block, checksums] = [await storage.create('c'), await storage.create('d')];
  expect(await syncsOf(block.close())).toEqual(['file', 'folder']);
  expect(await syncsOf(checksums.close())).toEqual(['file']);
});

test('a storage that skips syncs makes none, and still has its bytes', async () => {
  const synced = [];
  for (const name of ['fsync', 'fdatasync']) replaceSync(name, () => void synced.push(name));
  const storage = disk({ location: join(newFolder(), 'new'), skipsSyncs: true });
  const writer = await storage.create('a');
  await writer.append(new Uint8Array(9 * 2 ** 20).fill(7));
  await writer.close();
  await storage.truncate('a', 2);
  await storage.rename('a', 'b');
  expect([await storage.read('b', 0, 9), synced]).toEqual([Uint8Array.of(7, 7), []]);
  await storage.close();
});

test('after a failed sync, no later one claims success', async () => {
  const writer = await openDisk().create('a');
  const appendFile = vi.spyOn(fileHandles, 'appendFile');
  await writer.append(Uint8Array.of(1));
  const errors = [{ code: 'EIO' }];
  replaceSync('fsync', () => errors.pop());
  for (const call of ['sync', 'sync', 'close']) {
    await expect(writer[call]()).rejects.toMatchObject({ code: 'IO_ERROR' });
  }
  expect(appendFile.mock.contexts[0].fd).toBe(-1);
});

test('a failure of the sync behind a long append is not lost', async () => {
  const writer = await openDisk().create('a');
  replaceSync('fdatasync', () => ({ code: 'EIO' }));
  await writer.append(new Uint8Array(9 * 2 ** 20));
  await expect(writer.close()).rejects.toMatchObject({ code: 'IO_ERROR' });
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['moved', (path) => renameSync(path, `${path}2`)],
  ['replaced by a copy', (path) => (cpSync(path, `${path}2`), renameSync(`${path}2`, path))],
])('bytes in a file that has been %s are not called durable', async (_, change) => {
  const storage = openDisk();
  const writer = await storage.create('a');
  await writer.sync();
  change(join(storage.location, 'a'));
  await writer.append(Uint8Array.of(1));
  await expect(writer.sync()).rejects.toThrow(join(storage.location, 'a'));
});

test.each(['ENOSPC', 'EDQUOT'])('%s is STORAGE_FULL', async (name) => {
  const writer = await openDisk().create('a');
  vi.spyOn(fileHandles, 'appendFile').mockRejectedValue({ errno: -constants.errno[name] });
  await expect(writer.append(Uint8Array.of(1))).rejects.toMatchObject({ code: 'STORAGE_FULL' });
});

test('a write that the system cuts short is not taken for a whole one', async () => {
  const location = newFolder();
  const source = `import { disk } from '@howdah/storage-disk';
    const writer = await disk({ location: ${JSON.stringify(location)} }).create('a');
    console.log(await writer.append(new Uint8Array(100_000)).catch((error) => error.code));`;
  expect(await startScript(source, 'ulimit -f 8').nextLine()).toBe('IO_ERROR');
  expect(readFileSync(join(location, 'a')).length).toBeGreaterThan(0);
});

test('close waits for the calls under way, and closes the files that they open', async () => {
  const location = newFolder();
  const storage = openDisk(location);
  const appendFile = vi.spyOn(fileHandles, 'appendFile');
  const appending = (await storage.create('a')).append(new Uint8Array(3_000_000));
  await storage.close();
  expect(statSync(join(location, 'a')).size).toBe(3_000_000);
  expect(appendFile.mock.contexts[0].fd).toBe(-1);
  await appending;
});

test.each([['café'], [42], [[1, 2]], [new ArrayBuffer(2)], [Uint16Array.of(300)], [undefined]])(
  'appending %o is refused, and the writer still works',
  async (value) => {
    const storage = openDisk();
    const writer = await storage.create('a');
    await expect(writer.append(value)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('new TextEncoder().encode'),
    });
    await writer.append(Buffer.of(7));
    await writer.close();
    expect(await storage.read('a', 0, 10)).toEqual(Uint8Array.of(7));
  },
);
