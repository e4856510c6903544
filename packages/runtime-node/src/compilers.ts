import { setFlagsFromString } from 'node:v8';

/** V8's compilers, each of which takes longer and makes faster code than the one before. */
const COMPILERS = ['sparkplug', 'maglev', 'turbo'];
/** A process that lives longer than this will earn back what compiling costs. */
const YOUTH_MS = 1000;

/**
 * Leaves this process to V8's interpreter for its first second. The daemons' code for a short job runs
 * just often enough to be compiled and then no more, while the tasks need the cores.
 * @returns A function that sets the compilers to work at once. Safe to repeat.
 */
export function compileLate(): () => void {
  const timer = setTimeout(resume, YOUTH_MS).unref();
  function resume(): void {
    clearTimeout(timer);
    compileOnly('*');
  }
  compileOnly('-*');
  return resume;
}

/**
 * A filter, since turning a compiler off and on again would override `--jitless`.
 * @param names - Every function or none, in V8's notation.
 */
function compileOnly(names: '*' | '-*'): void {
  for (const compiler of COMPILERS) setFlagsFromString(`--${compiler}-filter=${names}`);
}
