import { closeSync, openSync, readSync, statSync } from 'node:fs';

const START_BYTES = 128;

/**
 * Whether writing to `path` would lose a file that is no earlier output of the same kind.
 * @param mark - What such an output has at its start.
 */
export function holdsOtherData(path: string, mark: RegExp): boolean {
  const status = statSync(path, { throwIfNoEntry: false });
  if (!status?.isFile() || status.size === 0) return false;
  const start = Buffer.alloc(START_BYTES);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  return !mark.test(start.toString());
}
