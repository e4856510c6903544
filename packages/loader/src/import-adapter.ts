import type { Worker } from 'node:worker_threads';
import { factoryOf } from './adapter-modules.js';
import { importModule } from '#late-code';
import { neverSettles, rejectIfStuck, type WaitOptions } from './unsettled.js';

const TRIAL_AFTER_MS = 2000;
const LIMIT_MS = 60_000;
/** Node's exit code for a top-level await that nothing is left to settle. */
const UNSETTLED = 13;

/**
 * The factory that somebody else's module exports by default.
 * @throws `INVALID_ARGUMENT`, also for a top-level await that never settles.
 */
export async function importAdapter(kind: string, url: string): Promise<unknown> {
  const code = 'INVALID_ARGUMENT';
  const limit = { ms: LIMIT_MS, code, remedy: 'An adapter must load within that time.' } as const;
  const loading = { what: `A top-level await in the ${kind}'s module`, code, limit } as const;
  return factoryOf(kind, await importOrRejectIfStuck(url, loading));
}

/** Wraps a factory, so that a call rejects if the factory's promise can never settle. */
export function watchedFactory(kind: string, factory: unknown): unknown {
  return new Proxy(factory as () => unknown, {
    apply(...call) {
      const made: unknown = Reflect.apply(...call);
      const what = `The function that makes the ${kind}`;
      return made instanceof Promise
        ? rejectIfStuck(() => made, { what, code: 'INVALID_ARGUMENT' })
        : made;
    },
  });
}

/**
 * Node keeps a module's promise for ever, so the garbage collector cannot tell that it is stuck.
 * A slow module is therefore also tried in a thread, where Node exits if the module is stuck.
 */
async function importOrRejectIfStuck(
  url: string,
  waiting: WaitOptions,
): ReturnType<typeof importModule> {
  let timer: NodeJS.Timeout | undefined;
  let trial: Worker | undefined;
  const stuck = new Promise<never>((_, reject) => {
    async function startTrial(): Promise<void> {
      const { Worker } = await import('node:worker_threads');
      if (!timer) return;
      trial = new Worker(new URL(url), { stdout: true, stderr: true, execArgv: [] });
      // Any other failure will show in this thread too.
      trial.on('error', () => undefined);
      trial.on('exit', (exitCode) => exitCode === UNSETTLED && reject(neverSettles(waiting)));
    }
    timer = setTimeout(() => void startTrial().catch(() => undefined), TRIAL_AFTER_MS);
  });
  try {
    return await Promise.race([rejectIfStuck(() => importModule(url), waiting), stuck]);
  } finally {
    clearTimeout(timer);
    timer = undefined;
    void trial?.terminate();
  }
}
