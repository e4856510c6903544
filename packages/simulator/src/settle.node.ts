import { nextTick } from 'node:process';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** Ticks block the event loop, so it gets a turn at intervals, to handle signals and output. */
const TICKS_PER_TURN = 1024;
let ticks = 0;

/** Resolves once every promise that can settle has. */
export async function settle(): Promise<void> {
  if (++ticks % TICKS_PER_TURN === 0) return nextTurn();
  // A tick that a microtask asks for runs only when no microtask is left, and costs no system call.
  await Promise.resolve();
  return new Promise((resolve) => nextTick(resolve));
}
