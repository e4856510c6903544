/* How the clauses bound time. */
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultDeadlineMs } from '@howdah/isolation';
import { expectThat } from '../expect.js';

/** Waits for `condition`. The spec allows 10 s, which is stretched on a busy machine as the deadline is. */
export async function expectSoon(
  problem: string,
  condition: () => boolean | Promise<boolean>,
): Promise<void> {
  const startMs = performance.now();
  for (let pauseMs = 1; !(await condition()); pauseMs = Math.min(2 * pauseMs, 100)) {
    const limitMs = defaultDeadlineMs() / 2;
    expectThat(performance.now() - startMs < limitMs, `${problem} after ${limitMs / 1000} s.`);
    await sleep(pauseMs);
  }
}

/** Waits for `call` as {@link expectSoon} does, and does not care whether it rejects. */
export function expectSettledSoon(what: string, call: Promise<unknown>): Promise<void> {
  let hasSettled = false;
  void Promise.allSettled([call]).then(() => (hasSettled = true));
  return expectSoon(`${what} had not settled`, () => hasSettled);
}

/** The first two counts show the pace, and each other is just past a usual size of a pool or a table. */
const USEFUL_COUNTS = [1, 2, 20, 40, 70, 140, 300, 550, 1100];

/**
 * Calls `work` up to `count` times within about `allowedMs`, and gives the number of calls. It stops
 * at a useful count if the next is out of reach, since the calls between would show nothing new.
 */
export async function repeatWhileUseful(
  count: number,
  allowedMs: number,
  work: () => Promise<unknown>,
): Promise<number> {
  const endMs = performance.now() + allowedMs;
  let [done, eachMs] = [0, 0];
  for (const goal of [...USEFUL_COUNTS.filter((useful) => useful < count), count]) {
    const [startMs, calls] = [performance.now(), goal - done];
    // Half of the estimate, since calls get faster as the code warms up.
    if (done > 1 && startMs + (calls * eachMs) / 2 > endMs) break;
    for (; done < goal && performance.now() < endMs; done++) await work();
    eachMs = (performance.now() - startMs) / calls;
  }
  return done;
}
