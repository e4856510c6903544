import type { Change, Step } from './steps.js';

const changes: Change[] = [
  { do: 'mkdirs', path: 'a/a' },
  { do: 'put', path: 'a/a/f', size: 5000, salt: 0 },
  { do: 'put', path: 'a/a/f', size: 5000, salt: 1, overwrite: true },
  { do: 'open', path: 'a/f', size: 7, salt: 0 },
  { do: 'write', writer: 0, size: 8193, salt: 1 },
  { do: 'close', writer: 0 },
  { do: 'rename', from: 'a', to: 'ab' },
  { do: 'put', path: 'a/a/f', size: 5000, salt: 2 },
  { do: 'rename', from: 'a/a/f', to: 'f' },
  { do: 'replace', from: 'ab/a/f', to: 'f' },
  { do: 'abort again', writer: 0 },
  { do: 'open', path: 'ab/f', size: 20_000, salt: 2, overwrite: true },
  { do: 'abort', writer: 0 },
  { do: 'put', path: 'ab/f', size: 7, salt: 3 },
  { do: 'replace', from: 'ab', to: 'a' },
  { do: 'put', path: 'a/a/_a/f', size: 100, salt: 0 },
  { do: 'delete', path: 'a', recursive: true },
  { do: 'put', path: 'a', size: 100, salt: 1 },
  { do: 'delete', path: 'f' },
  { do: 'mkdirs', path: 'f/a' },
  { do: 'replace', from: 'a', to: 'f' },
  { do: 'put', path: 'f', size: 0, salt: 0, overwrite: true },
];

/** A fixed sequence with each kind of change, all watched. Each is followed by the steps `between`. */
export function everyChange(...between: Step[]): Step[] {
  return changes.flatMap((change) => [{ ...change, isWatched: true }, ...between]);
}
