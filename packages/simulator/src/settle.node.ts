import { nextTick } from 'node:process';
import { setImmediate } from 'node:timers';

/** Ticks block the event loop, so it gets a turn at intervals, to handle signals and output. */
const TICKS_PER_TURN = 1024;
const resolved = Promise.resolve();
let ticks = 0;

/** Calls `callback` once every promise that can settle has. */
export function whenSettled(callback: () => void): void {
  if (++ticks % TICKS_PER_TURN === 0) setImmediate(callback);
  // A tick that a microtask asks for runs only when no microtask is left, and costs no system call.
  else void resolved.then(() => nextTick(callback));
}
