import { fstatSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { HowdahError } from '@howdah/contracts';
import { checksum } from '@howdah/io';
import { versionOf } from './status.js';

/** Reads bytes `start` to `end` of an open file, or up to the size that it has at first. */
export type RangeReader = (
  file: FileHandle,
  start: number,
  end: number,
) => AsyncIterable<Uint8Array>;

/**
 * Bytes `start` to `end` of one version of `file`, or else an error after the last. An open file
 * is safe from a rename, but not from a rewrite in place, and its times look the same after an append
 * or a `chmod`. So if they have changed, the read goes on to the new end, and is then compared with the file.
 */
export async function* readOneVersion(
  file: FileHandle,
  path: string,
  [start, end]: readonly [number, number],
  read: RangeReader,
): AsyncGenerator<Uint8Array, void> {
  let [position, sum] = [start, 0];
  async function* readToEnd(): AsyncGenerator<Uint8Array, void> {
    for await (const chunk of read(file, position, end)) {
      position += chunk.length;
      sum = checksum(chunk, sum);
      yield chunk;
    }
  }

  const before = fstatSync(file.fd, { bigint: true });
  yield* readToEnd();
  if (versionOf(fstatSync(file.fd, { bigint: true })) === versionOf(before)) return;
  yield* readToEnd();
  let sumNow = 0;
  for await (const chunk of read(file, start, position)) sumNow = checksum(chunk, sumNow);
  if (sumNow === sum && position >= Math.min(end, Number(before.size))) return;
  throw new HowdahError('IO_ERROR', `${path} was rewritten while it was being read. Try again.`);
}
