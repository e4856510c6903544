import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The command was stopped by a signal, and has cleaned up. */
export class Interrupted extends Error {
  /** As a shell reports it. */
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`stopped by ${signal}.`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/**
 * Runs `work`, and turns Ctrl-C into its abort signal, so that it can clean up. A repeat changes
 * nothing, since `npx` passes on a Ctrl-C that has already come here directly.
 * @throws {@link Interrupted} if the work then fails.
 */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const aborter = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => aborter.abort(new Interrupted(signal));
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(aborter.signal);
  } catch (error) {
    throw aborter.signal.aborted ? aborter.signal.reason : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
