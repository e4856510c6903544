/* Lets a second process live through minutes in seconds, so that long timeouts show. */
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';

/** The environment variable that asks a second process for a fast clock. */
export const FAST_CLOCK = 'HOWDAH_FAST_CLOCK';
const SPEED = 12;
/** A longer timer fires after this long, since nobody can wait for hours even on this clock. */
const MAX_DELAY_MS = 120_000;
/** The delays that have been asked for and are near or past that limit. */
const longDelays = new Set<number>();

/** Whether the limit may have changed the order of two timers, such as a heartbeat and its timeout. */
export function mayHaveReorderedTimers(): boolean {
  return longDelays.size > 1 && [...longDelays].some((delayMs) => delayMs > MAX_DELAY_MS);
}

function realDelayMs(delayMs: number): number {
  if (delayMs > 0.75 * MAX_DELAY_MS) longDelays.add(delayMs);
  return Math.ceil(Math.min(delayMs, MAX_DELAY_MS) / SPEED);
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

function replace(object: object, name: string, change: (original: Method) => Method): void {
  const original = Reflect.get(object, name) as Method;
  const replacement = change(original);
  // Such as the form that `promisify` gives.
  Object.defineProperties(replacement, Object.getOwnPropertyDescriptors(original));
  Reflect.set(object, name, replacement);
}

/** Makes a function take less time than the argument at `index` says. */
function shorten(object: object, name: string, index: number): void {
  replace(
    object,
    name,
    (original) =>
      function (...args) {
        if (typeof args[index] === 'number') args[index] = realDelayMs(args[index]);
        return original.apply(this, args);
      },
  );
}

/** Speeds up this process's timers and clocks alike. Call it before the adapter is loaded. */
export function speedUpClock(): void {
  for (const name of ['setTimeout', 'setInterval']) {
    shorten(globalThis, name, 1);
    shorten(timers, name, 1);
    shorten(timerPromises, name, 0);
  }
  shorten(Socket.prototype, 'setTimeout', 0);
  shorten(AbortSignal, 'timeout', 0);
  syncBuiltinESMExports();

  const [now, startMs] = [Date.now, Date.now()];
  Date.now = () => startMs + SPEED * (now() - startMs);
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, subclass) =>
      Reflect.construct(target, args.length > 0 ? args : [Date.now()], subclass) as Date,
  });
  const sinceStart = performance.now.bind(performance);
  performance.now = () => SPEED * sinceStart();
  const nanoseconds = process.hrtime.bigint.bind(process.hrtime);
  process.hrtime.bigint = () => BigInt(SPEED) * nanoseconds();
}
