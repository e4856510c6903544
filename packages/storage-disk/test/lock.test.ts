import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startScript } from '../../../test/support/script.js';
import { newFolder, openDisk } from './folder.js';

/** A process that tries the lock when it is told to, and then lives until its input ends. */
async function starter(location) {
  const script = startScript(`import { disk } from '@howdah/storage-disk';
    const storage = disk({ location: ${JSON.stringify(location)} });
    process.stdin.on('data', async () => {
      console.log(await storage.lock().then(() => 'held', (error) => error.code));
    });
    console.log('ready');`);
  await script.nextLine();
  return {
    ...script,
    lock: () => (script.child.stdin.write('\n'), script.nextLine()),
    kill: () => (script.child.kill('SIGKILL'), script.exited),
  };
}

describe.each([
  ['short', ''],
  ['long', `${'é'.repeat(100)}/${'b'.repeat(200)}`],
])('in a folder with a %s path', (_, below) => {
  test('the lock holds while its process lives, even stopped, and is free after kill -9', async () => {
    const location = join(newFolder(), below);
    const holder = await starter(location);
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

test('of starters that race, for a new lock or a dead one, exactly one wins', async () => {
  const location = newFolder();
  let starters = await Promise.all([1, 2, 3, 4, 5].map(() => starter(location)));
  while (starters.length > 0) {
    const answers = await Promise.all(starters.map(({ lock }) => lock()));
    expect(answers.filter((answer) => answer !== 'STORAGE_LOCKED')).toEqual(['held']);
    await starters[answers.indexOf('held')].kill();
    starters = starters.filter((_, index) => answers[index] !== 'held');
  }
});

test('the lock does not keep its process alive', async () => {
  const holder = await starter(newFolder());
  expect(await holder.lock()).toBe('held');
  holder.child.stdin.end();
  expect(await holder.exited).toBe(0);
});
