import { sleep } from '@howdah/flow';
import { VirtualClock } from '@howdah/simulator';
import { expect, test } from 'vitest';
import { KeyedMutex } from '../src/datanode/keyed-mutex.js';

test('work on one key runs in order, even after a failure, and other keys do not wait', async () => {
  const [clock, mutex, ended] = [new VirtualClock(), new KeyedMutex(), []];
  const run = (key) =>
    mutex.runExclusive(key, async () => {
      await sleep(clock, 10);
      if (ended.push(`${key} at ${clock.elapsedMs}`) === 1) throw new Error('Failed.');
    });
  const results = Promise.allSettled([run('a'), run('a'), run('b')]);
  await clock.runFor(15);
  void run('a');
  await clock.run(mutex.waitForUnlock());
  expect(ended).toEqual(['a at 10', 'b at 10', 'a at 20', 'a at 30']);
  expect((await results)[0].reason.message).toBe('Failed.');
  expect(mutex.mutexes.size).toBe(0);
});
