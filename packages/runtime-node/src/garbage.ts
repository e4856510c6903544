import { setFlagsFromString } from 'node:v8';

/**
 * Suits the garbage collector to a process with a small heap through which many bytes pass. V8 counts
 * passing buffers as growth of the heap, and would search all of it after every 10 MB of them.
 * @returns A function that puts the collector back as it was.
 */
export function expectPassingBytes(): () => void {
  setFlagsFromString('--heap-growing-percent=400');
  return () => setFlagsFromString('--heap-growing-percent=0');
}
