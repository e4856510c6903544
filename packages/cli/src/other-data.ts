import { closeSync, openSync, readSync, statSync } from 'node:fs';

const START_BYTES = 128;

/**
 * Whether writing to `path` would overwrite anything but an earlier output of the same kind.
 * @param mark - Matches the first 128 bytes of such an output.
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
