import { constants } from 'node:os';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The command was stopped by a signal, and has cleaned up. */
export class Interrupted extends Error {
  /** 128 plus the signal's number, as in a shell. */
  readonly exitCode: number;

  constructor(signal: (typeof SIGNALS)[number]) {
    super(`stopped by ${signal}.`);
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** Runs `part` without the signal handlers, so that Ctrl-C ends the process at once. */
export type Unguarded = <T>(part: () => Promise<T>) => Promise<T>;

/**
 * Runs `work`, and turns Ctrl-C into its abort signal, so that it can clean up. A second Ctrl-C is
 * ignored, because `npx` forwards one that has also arrived directly. A signal handler needs the
 * event loop, so run any part of the work that may block the loop forever with `unguarded`.
 * @throws {@link Interrupted} if the work then fails.
 */
export async function interruptibly<T>(
  work: (signal: AbortSignal, unguarded: Unguarded) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void =>
    controller.abort(new Interrupted(signal));
  const guard = (): void => SIGNALS.forEach((signal) => process.on(signal, abort));
  const unguard = (): void => SIGNALS.forEach((signal) => process.off(signal, abort));
  const unguarded: Unguarded = async (part) => {
    controller.signal.throwIfAborted();
    unguard();
    return part().finally(guard);
  };
  guard();
  try {
    return await work(controller.signal, unguarded);
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    unguard();
  }
}
