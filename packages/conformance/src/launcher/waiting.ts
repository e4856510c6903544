/* How the clauses bound time. */
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultDeadlineMs } from '@howdah/isolation';
import { readProcessTable } from '@howdah/processes';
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

/** Whether a process that began after this one is running. This one does not count. */
export function isRunning(...pids: readonly number[]): boolean {
  return readProcessTable().some(({ pid }) => pid !== process.pid && pids.includes(pid));
}

/**
 * Gives a function that tells whether there is time for more work. A launcher may need half a second
 * for each attempt, so a long check does as much as fits. Less work can only miss a bug.
 */
export function timeAllowance(durationMs: number): () => boolean {
  const endMs = performance.now() + durationMs;
  return () => performance.now() < endMs;
}
