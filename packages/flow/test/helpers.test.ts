import { getEventListeners } from 'node:events';
import { concurrently, pullEach, Signal, sleep, withDeadline } from '@howdah/flow';
import { VirtualClock } from '@howdah/simulator';
import { asyncScheduler, lastValueFrom, take, toArray } from 'rxjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { forever } from '../../rpc/test/support.js';

describe('pullEach', () => {
  function* counting(log) {
    try {
      for (let n = 1; n <= 3; n++) {
        log.push(`pull ${n}`);
        yield n;
      }
    } finally {
      log.push('closed');
    }
  }

  test('asks for an item only when the work on the last is done', async () => {
    const [clock, log] = [new VirtualClock(), []];
    const work = async (n) => {
      await sleep(clock, 10);
      log.push(`done ${n}`);
      return n * 10;
    };
    expect(await clock.run(lastValueFrom(pullEach(counting(log), work).pipe(toArray())))).toEqual([
      10, 20, 30,
    ]);
    expect(log).toEqual(['pull 1', 'done 1', 'pull 2', 'done 2', 'pull 3', 'done 3', 'closed']);
  });

  test('closes its source, and pulls no more, once nobody listens', async () => {
    const [clock, log] = [new VirtualClock(), []];
    pullEach(counting(log), (n) => n)
      .pipe(take(1))
      .subscribe();
    await clock.runFor(1);
    expect(log).toEqual(['pull 1', 'closed']);
  });

  test('does not close its source under work that is still going on', async () => {
    const [clock, log] = [new VirtualClock(), []];
    const subscription = pullEach(counting(log), () =>
      sleep(clock, 10).then(() => log.push('done')),
    ).subscribe();
    await clock.runFor(5);
    subscription.unsubscribe();
    await clock.runFor(10);
    expect(log).toEqual(['pull 1', 'done', 'closed']);
  });

  test('passes on an error of the work or of the source', async () => {
    const log = [];
    const fail = () => Promise.reject(new Error('Bad.'));
    await expect(lastValueFrom(pullEach(counting(log), fail))).rejects.toThrow('Bad.');
    expect(log).toEqual(['pull 1', 'closed']);
    const broken = { [Symbol.asyncIterator]: () => ({ next: fail }) };
    await expect(lastValueFrom(pullEach(broken, (n) => n))).rejects.toThrow('Bad.');
  });
});

describe('concurrently', () => {
  const numbers = [...Array(40).keys()];

  test('runs 16 at a time, and gives the results in order', async () => {
    const clock = new VirtualClock();
    const work = (n) => sleep(clock, 10).then(() => 2 * n);
    expect(await clock.run(concurrently(numbers, work))).toEqual(numbers.map((n) => 2 * n));
    expect(clock.elapsedMs).toBe(30);
  });

  test('after a failure starts no more, and waits for those in progress', async () => {
    const [clock, ended] = [new VirtualClock(), []];
    async function work(n) {
      if (n === 15) throw new Error('Bad.');
      await sleep(clock, 10);
      ended.push(n);
    }
    await expect(clock.run(concurrently(numbers, work))).rejects.toThrow('Bad.');
    expect(ended).toEqual(numbers.slice(0, 15));
  });
});

describe('Signal', () => {
  test('wakes each waiter once its own condition holds', async () => {
    const [clock, signal, woken] = [new VirtualClock(), new Signal(), []];
    let level = 0;
    for (const goal of [2, 0, 1, 1])
      void signal.until(() => level >= goal).then(() => woken.push(goal));
    for (const expected of [[0], [0, 1, 1], [0, 1, 1, 2]]) {
      await clock.runFor(1);
      expect(woken).toEqual(expected);
      level++;
      signal.notify();
    }
  });

  test('fails with the reason of an abort, and leaves no listener', async () => {
    const [signal, aborter] = [new Signal(), new AbortController()];
    const waiting = signal.until(() => false, aborter.signal);
    aborter.abort(new Error('Stopping.'));
    await expect(waiting).rejects.toThrow('Stopping.');
    await expect(signal.until(() => false, aborter.signal)).rejects.toThrow('Stopping.');
    expect(getEventListeners(aborter.signal, 'abort')).toEqual([]);
  });
});

describe('sleep and withDeadline', () => {
  test('a sleep ends on time or on an abort, and leaves nothing behind', async () => {
    const [clock, aborter] = [new VirtualClock(), new AbortController()];
    await clock.run(sleep(clock, 30, aborter.signal));
    expect(clock.elapsedMs).toBe(30);
    expect(getEventListeners(aborter.signal, 'abort')).toEqual([]);
    clock.schedule(() => aborter.abort(), 5);
    await clock.run(sleep(clock, 1000, aborter.signal));
    await clock.run(sleep(clock, 1000, aborter.signal));
    expect([clock.elapsedMs, clock.pendingTimers]).toEqual([35, 0]);
  });

  test('work that ends in either half of a deadline clears its timer', async () => {
    const clock = new VirtualClock();
    for (const workMs of [10, 90]) {
      expect(
        await clock.run(
          withDeadline(
            clock,
            100,
            'work',
            sleep(clock, workMs).then(() => 7),
          ),
        ),
      ).toBe(7);
      expect(clock.pendingTimers).toBe(0);
    }
    await expect(clock.run(withDeadline(clock, 1500, 'a reply', forever()))).rejects.toThrow(
      'Waited 1.5 s for a reply.',
    );
  });

  test("a wait too long for the platform's timers is not cut short", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const [yearMs, ended] = [365 * 86_400_000, []];
    void sleep(asyncScheduler, yearMs).then(() => ended.push('sleep'));
    withDeadline(asyncScheduler, yearMs, 'work', forever()).catch(() => ended.push('deadline'));
    await vi.advanceTimersByTimeAsync(yearMs - 1);
    expect(ended).toEqual([]);
    await vi.advanceTimersByTimeAsync(1);
    expect(ended.sort()).toEqual(['deadline', 'sleep']);
  });
});
