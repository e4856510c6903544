/* The side of an `IsolatedRun` that lives in its process. */
import { inspect } from 'node:util';
import type { News } from './messages.js';

const PULSE_MS = 200;

/** Node writes to the channel at once, so this arrives even if the candidate then spins. */
export function tell(news: News): void {
  process.send!(news);
}

/** Lets the parent see how this process fares. */
export function answerToParent(): void {
  setInterval(() => tell({ kind: 'pulse' }), PULSE_MS).unref();
  process.on('uncaughtException', (error) => tell({ kind: 'uncaught', stack: inspect(error) }));
  process.once('beforeExit', () => tell({ kind: 'drained' }));
}
