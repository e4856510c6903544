import { setFlagsFromString } from 'node:v8';

/** V8's compilers, each of which takes longer and makes faster code than the one before. */
const COMPILERS = ['sparkplug', 'maglev', 'turbo'];
/** A process that lives longer than this will earn back what compiling costs. */
const YOUTH_MS = 1000;

/** V8's compilers, held back. */
export interface LateCompilers {
  /** Runs `work` with their help. Code that may hold the event loop needs this, as no timer stops it. */
  readonly lendTo: <T>(work: () => Promise<T>) => Promise<T>;
  /** Sets them to work for good. Safe to repeat. */
  readonly resume: () => void;
}

/**
 * Leaves this process to V8's interpreter for its first second. The daemons' code for a short job runs
 * just often enough to be compiled and then no more, while the tasks need the cores.
 */
export function compileLate(): LateCompilers {
  let isYoung = true;
  const timer = setTimeout(resume, YOUTH_MS).unref();
  function resume(): void {
    isYoung = false;
    clearTimeout(timer);
    compileOnly('*');
  }
  async function lendTo<T>(work: () => Promise<T>): Promise<T> {
    compileOnly('*');
    try {
      return await work();
    } finally {
      if (isYoung) compileOnly('-*');
    }
  }
  compileOnly('-*');
  return { lendTo, resume };
}

/**
 * A filter, since turning a compiler off and on again would override `--jitless`.
 * @param names - Every function or none, in V8's notation.
 */
function compileOnly(names: '*' | '-*'): void {
  for (const compiler of COMPILERS) setFlagsFromString(`--${compiler}-filter=${names}`);
}
