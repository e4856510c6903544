/*
 * A promise that nothing can settle. Node ends a program that has only such a promise left, but a
 * process of ours has servers and timers of its own, and would wait for ever.
 *
 * The garbage collector can tell: whatever may still settle a promise refers to it. So a pending
 * promise that is collected would never have settled, and one that is only slow is never collected.
 */
import { performance } from 'node:perf_hooks';
import { HowdahError, type ErrorCode } from '@howdah/contracts';
import { collectGarbage } from '@howdah/system/garbage';

const MAX_PAUSE_MS = 30_000;
/** A process that works for more of its time than this is not stuck, so no collection is run. */
const IDLE_SHARE = 0.05;
/** The longest delay that Node's timers take. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** How to describe a promise in an error, and how long to wait for it. */
export interface WaitOptions {
  /** Starts a sentence, such as `A top-level await in the job's file`. */
  readonly what: string;
  /** The code of the error if it can never settle. */
  readonly code: ErrorCode;
  /** When to check first; after a second by default. */
  readonly firstCheckMs?: number;
  /** For one that could still settle: when to give up, with which error, and what to do then. */
  readonly limit?: { readonly ms: number; readonly code: ErrorCode; readonly remedy: string };
}

/** The error for a promise that can never settle. */
export function neverSettles({ what, code }: WaitOptions): HowdahError {
  const remedy =
    'Look for a `new Promise` that never calls `resolve`, or an event that never comes.';
  return new HowdahError(
    code,
    `${what} never settles: nothing is left that could resolve or reject its promise. ${remedy}`,
  );
}

/**
 * Settles as the work that `start` begins does, and rejects if that never can. It takes a function,
 * since a caller that held the promise, even as an argument, would keep it from being collected.
 */
export function rejectIfStuck<T>(start: () => Promise<T>, waiting: WaitOptions): Promise<T> {
  return new Promise((resolve, reject) => {
    whenStuck(start(), waiting, reject).then(resolve, reject);
  });
}

/** Returns `work`, and calls `onStuck` if it can never settle. That must not refer to `work`. */
export function whenStuck<T>(
  work: Promise<T>,
  waiting: WaitOptions,
  onStuck: (error: HowdahError) => void,
): Promise<T> {
  // In a function of its own, since a closure that was made here might keep `work` alive.
  const stop = watch(new WeakRef(work), waiting, onStuck);
  work.then(stop, stop);
  return work;
}

function watch(
  work: WeakRef<object>,
  waiting: WaitOptions,
  onStuck: (error: HowdahError) => void,
): () => void {
  const { what, firstCheckMs = 1000, limit } = waiting;
  function giveUp(): void {
    stop();
    onStuck(neverSettles(waiting));
  }

  let since = performance.eventLoopUtilization();
  let pauseMs = firstCheckMs;
  function check(): void {
    const isIdle = performance.eventLoopUtilization(since).utilization < IDLE_SHARE;
    if (isIdle || pauseMs === MAX_PAUSE_MS) collectGarbage();
    if (!work.deref()) return giveUp();
    since = performance.eventLoopUtilization();
    pauseMs = Math.min(1.5 * pauseMs, MAX_PAUSE_MS);
    // From now on it does not keep the process alive, so that Node too can find nothing left to do.
    checkTimer = setTimeout(check, pauseMs).unref();
    if (!process.listeners('beforeExit').includes(giveUp)) process.once('beforeExit', giveUp);
  }
  let checkTimer = setTimeout(check, pauseMs);

  function expire(): void {
    const problem = `${what} has not settled after ${limit!.ms / 1000} s. ${limit!.remedy}`;
    stop();
    onStuck(new HowdahError(limit!.code, problem));
  }
  const deadline = limit && setTimeout(expire, Math.min(limit.ms, MAX_TIMER_MS)).unref();
  function stop(): void {
    clearTimeout(checkTimer);
    clearTimeout(deadline);
    process.off('beforeExit', giveUp);
  }
  return stop;
}
