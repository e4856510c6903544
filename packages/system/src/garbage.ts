/**
 * The only calls that Howdah makes to V8's garbage collector. For Node only.
 *
 * @module
 */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let gc: (() => void) | undefined;

/**
 * Suits the garbage collector to a process with a small heap through which many bytes pass. V8 counts
 * passing buffers as growth of the heap, and would search all of it after every 10 MB of them.
 * Without this, `fs -put` takes half as long again.
 * @returns A function that puts the collector back as it was.
 */
export function expectPassingBytes(): () => void {
  setFlagsFromString('--heap-growing-percent=400');
  return () => setFlagsFromString('--heap-growing-percent=0');
}

/** Collects all garbage now. */
export function collectGarbage(): void {
  if (!gc) {
    // V8 gives the function only to a context that is made while this flag is set.
    setFlagsFromString('--expose-gc');
    gc = runInNewContext('gc') as () => void;
    setFlagsFromString('--no-expose-gc');
  }
  gc();
}
