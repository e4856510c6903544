import { cpSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { lockHolder } from '@howdah/storage-disk';
import { describe, expect, test } from 'vitest';
import { startScript } from '../../../test/support/script.js';
import { newFolder, openDisk } from './folder.js';

const PRELOAD = join(import.meta.dirname, '../../../test/platforms/windows-drive.cjs');
const onWindowsDrive = (folder) =>
  `export WINDOWS_DRIVE='${realpathSync(folder)}' NODE_OPTIONS='--require "${PRELOAD}"'`;

/** A process that tries the lock when it is told to, and then lives until its input ends. */
async function starter(location, setUp = undefined) {
  const script = startScript(
    `import { disk } from '@howdah/storage-disk';
    const storage = disk({ location: ${JSON.stringify(location)} });
    process.stdin.on('data', async () => {
      console.log(await storage.lock().then(() => 'held', (error) => error.code));
    });
    console.log('ready');`,
    setUp,
  );
  await script.nextLine();
  return {
    ...script,
    lock: () => (script.child.stdin.write('\n'), script.nextLine()),
    kill: () => (script.child.kill('SIGKILL'), script.exited),
  };
}

describe.each([
  ['a short path', '', undefined],
  ['a long path', `${'é'.repeat(100)}/${'b'.repeat(200)}`, undefined],
  ['no sockets', 'b'.repeat(200), onWindowsDrive],
])('in a folder with %s', (_, below, setUpFor) => {
  test('the lock holds while its process lives, even stopped, and is free after kill -9', async () => {
    const top = newFolder();
    const location = join(top, below);
    const holder = await starter(location, setUpFor?.(top));
    expect(await holder.lock()).toBe('held');
    holder.child.kill('SIGSTOP');
    const storage = openDisk(location);
    await expect(storage.lock()).rejects.toMatchObject({
      code: 'STORAGE_LOCKED',
      message: expect.stringContaining(location),
    });
    await holder.kill();
    await storage.lock();
    expect(readdirSync(location)).toEqual(['.lock']);
  });
});

test.each([
  ['', undefined],
  [' with no sockets', onWindowsDrive],
])('of processes that race for a new or a dead lock%s, exactly one wins', async (_, setUpFor) => {
  const location = newFolder();
  const setUp = setUpFor?.(location);
  let starters = await Promise.all([1, 2, 3, 4, 5].map(() => starter(location, setUp)));
  while (starters.length > 0) {
    const answers = await Promise.all(starters.map(({ lock }) => lock()));
    expect(answers.filter((answer) => answer !== 'STORAGE_LOCKED')).toEqual(['held']);
    await starters[answers.indexOf('held')].kill();
    starters = starters.filter((_, index) => answers[index] !== 'held');
  }
  await openDisk(location).lock();
});

test('a copy of a locked folder that has no sockets is not locked', async () => {
  const [location, copy] = [newFolder(), newFolder()];
  const holder = await starter(location, onWindowsDrive(location));
  await holder.lock();
  cpSync(location, copy, { recursive: true });
  await openDisk(copy).lock();
  expect(await lockHolder(location)).toBe(holder.child.pid);
  await holder.kill();
  await openDisk(location).lock();
});

test('the lock does not keep its process alive', async () => {
  const holder = await starter(newFolder());
  expect(await holder.lock()).toBe('held');
  holder.child.stdin.end();
  expect(await holder.exited).toBe(0);
});
