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

/** Runs `part` with Ctrl-C left to end the process at once, as it does by default. */
export type Unguarded = <T>(part: () => Promise<T>) => Promise<T>;

/**
 * Runs `work`, and turns Ctrl-C into its abort signal, so that it can clean up. A repeat changes
 * nothing, since `npx` passes on a Ctrl-C that has already come here directly. A handler needs the
 * event loop, so a part of the work that may hold that for ever is to be run `unguarded`.
 * @throws {@link Interrupted} if the work then fails.
 */
export async function interruptibly<T>(
  work: (signal: AbortSignal, unguarded: Unguarded) => Promise<T>,
): Promise<T> {
  const aborter = new AbortController();
  const abort = (signal: (typeof SIGNALS)[number]): void => aborter.abort(new Interrupted(signal));
  const guard = (): void => SIGNALS.forEach((signal) => process.on(signal, abort));
  const unguard = (): void => SIGNALS.forEach((signal) => process.off(signal, abort));
  const unguarded: Unguarded = async (part) => {
    aborter.signal.throwIfAborted();
    unguard();
    return part().finally(guard);
  };
  guard();
  try {
    return await work(aborter.signal, unguarded);
  } catch (error) {
    throw aborter.signal.aborted ? aborter.signal.reason : error;
  } finally {
    unguard();
  }
}
