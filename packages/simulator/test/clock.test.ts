import { VirtualClock } from '@howdah/simulator';
import fc from 'fast-check';
import {
  interval,
  lastValueFrom,
  NEVER,
  observeOn,
  range,
  take,
  timeout,
  timer,
  toArray,
  map,
} from 'rxjs';
import { describe, expect, test } from 'vitest';
import { START_MS } from '../src/clock/virtual-clock.js';
import { whenSettled as settlePortably } from '../src/settle.js';
import { whenSettled as settleOnNode } from '../src/settle.node.js';
import { upTo } from './support.js';

const wait = (clock, delayMs) => new Promise((resolve) => clock.schedule(resolve, delayMs));
const stuck = (pattern) => ({ code: 'SIMULATION_STUCK', message: expect.stringMatching(pattern) });

describe('timers', () => {
  test('fire by time, then in the order they were set, unless cancelled', async () => {
    const plans = fc.array(fc.record({ delayMs: fc.nat(20), isCancelled: fc.boolean() }), {
      maxLength: 100,
      size: 'max',
    });
    await fc.assert(
      fc.asyncProperty(plans, async (plan) => {
        const [clock, fired] = [new VirtualClock(), []];
        const timers = plan.map(({ delayMs }, id) =>
          clock.schedule(() => fired.push([clock.elapsedMs, id]), delayMs),
        );
        plan.forEach(({ isCancelled }, id) => isCancelled && timers[id].unsubscribe());
        const kept = plan.flatMap(({ delayMs, isCancelled }, id) =>
          isCancelled ? [] : [[delayMs, id]],
        );
        expect(clock.pendingTimers).toBe(kept.length);
        await clock.runFor(20);
        expect(fired).toEqual(kept.sort(([a], [b]) => a - b));
      }),
    );
  });

  test('take a negative delay as none, and Infinity as never', async () => {
    const [clock, fired] = [new VirtualClock(), []];
    for (const delayMs of [Infinity, -5, NaN, undefined])
      clock.schedule(() => fired.push(clock.elapsedMs), delayMs);
    await clock.runFor(1e9);
    expect(fired).toEqual([0, 0, 0]);
  });

  test('add fractions exactly, while now() stays whole', async () => {
    const clock = new VirtualClock();
    for (let i = 0; i < 17; i++) await clock.run(wait(clock, 0.1));
    expect([clock.elapsedMs, clock.now()]).toEqual([1.7, START_MS + 1]);
  });

  test('work with the time operators of RxJS, and none is left pending', async () => {
    const clock = new VirtualClock();
    const times = (source) =>
      clock.run(
        lastValueFrom(
          source.pipe(
            map(() => clock.elapsedMs),
            toArray(),
          ),
        ),
      );
    expect(await times(interval(3000, clock).pipe(take(3)))).toEqual([3000, 6000, 9000]);
    expect(await times(timer(1, 10, clock).pipe(timeout(11, clock), take(2)))).toEqual([
      9001, 9011,
    ]);
    expect(await times(range(0, 2, clock).pipe(observeOn(clock, 9)))).toEqual([9020, 9020]);
    await expect(times(NEVER.pipe(timeout(80, clock)))).rejects.toThrow('Timeout');
    expect([clock.elapsedMs, clock.pendingTimers]).toEqual([9100, 0]);
  });

  test('each wait for every promise that the previous timer started', async () => {
    const [clock, order] = [new VirtualClock(), []];
    clock.schedule(async () => {
      for (let i = 0; i < 1000; i++) await null;
      order.push('first');
    }, 5);
    clock.schedule(() => order.push('second'), 5);
    await clock.runFor(5);
    expect(order).toEqual(['first', 'second']);
  });
});

describe.each([
  ['portable', settlePortably],
  ['Node', settleOnNode],
])('the %s way to let promises settle', (_, whenSettled) => {
  const settle = () => new Promise((resolve) => whenSettled(resolve));

  test('waits for a long chain, every time, for callers that overlap', async () => {
    const check = async () => {
      for (let round = 0; round < 600; round++) {
        let links = 0;
        void (async () => {
          for (; links < 30; links++) await null;
        })();
        await settle();
        expect(links).toBe(30);
      }
    };
    await Promise.all([check(), check()]);
  });

  test('holds no port open afterwards', async () => {
    const ports = () => process.getActiveResourcesInfo().filter((kind) => kind === 'MessagePort');
    const before = ports();
    await settle();
    expect(ports()).toEqual(before);
  });
});

describe('running the clock', () => {
  test('step fires one timer', async () => {
    const [clock, fired] = [new VirtualClock(), []];
    for (const id of upTo(2)) void wait(clock, 7).then(() => fired.push(id));
    expect([await clock.step(), [...fired]]).toEqual([true, [0]]);
    expect([await clock.step(), await clock.step(), fired, clock.elapsedMs]).toEqual([
      true,
      false,
      [0, 1],
      7,
    ]);
  });

  test('runFor passes just that much time, with or without timers', async () => {
    const [clock, fired] = [new VirtualClock(), []];
    for (const delayMs of [10, 11]) clock.schedule(() => fired.push(delayMs), delayMs);
    await clock.runFor(10);
    expect(fired).toEqual([10]);
    await clock.runFor(90);
    expect(clock.elapsedMs).toBe(100);
  });

  test('runUntil and run stop as soon as they may', async () => {
    const clock = new VirtualClock();
    let beats = 0;
    interval(10, clock).subscribe(() => beats++);
    await clock.runUntil(() => beats === 3);
    expect(await clock.run(() => wait(clock, 5).then(() => 'done'))).toBe('done');
    await expect(clock.run(Promise.reject(new Error('Own.')))).rejects.toThrow('Own.');
    expect(clock.elapsedMs).toBe(35);
  });

  test('distinguishes a deadlock, which takes no time, from a time limit', async () => {
    const clock = new VirtualClock();
    const never = new Promise(() => undefined);
    await expect(clock.run(never)).rejects.toMatchObject(stuck(/Deadlock/));
    expect(clock.elapsedMs).toBe(0);
    interval(300, clock).subscribe();
    await expect(clock.run(never, 2000)).rejects.toMatchObject(stuck(/after 2 s/));
    expect(clock.elapsedMs).toBe(2000);
  });

  test('throws on a loop that lets no time pass', async () => {
    const clock = new VirtualClock();
    interval(0, clock).subscribe();
    await expect(clock.runFor(1)).rejects.toMatchObject(stuck(/Livelock/));
  });

  test('throws what a timer threw, and can continue', async () => {
    const clock = new VirtualClock();
    clock.schedule(() => JSON.parse('{'), 1);
    await expect(clock.runFor(5)).rejects.toThrow(SyntaxError);
    await clock.runFor(5);
    expect(clock.elapsedMs).toBe(6);
  });

  test('refuses a run inside a run', async () => {
    const clock = new VirtualClock();
    await expect(clock.run(() => wait(clock, 1).then(() => clock.runFor(1)))).rejects.toThrow(
      /already running/,
    );
  });
});
