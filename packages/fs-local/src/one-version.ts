import { fstatSync } from 'node:fs';
import { HowdahError } from '@howdah/contracts';
import { checksum } from '@howdah/io';
import { versionOf } from './status.js';

/** Reads bytes `start` to `end` of an open file, or up to the size that it has at first. */
export type RangeReader = (
  descriptor: number,
  start: number,
  end: number,
) => AsyncIterable<Uint8Array>;

/**
 * Bytes `start` to `end` of one version of an open file, or else an error after the last. That
 * is safe from a rename, but not from a rewrite in place, and its times look the same after an append
 * or a `chmod`. So if they have changed, the read goes on to the new end, and is then compared with the file.
 */
export async function* readOneVersion(
  descriptor: number,
  path: string,
  [start, end]: readonly [number, number],
  read: RangeReader,
): AsyncGenerator<Uint8Array, void> {
  let [position, sum] = [start, 0];
  async function* readToEnd(): AsyncGenerator<Uint8Array, void> {
    for await (const chunk of read(descriptor, position, end)) {
      position += chunk.length;
      sum = checksum(chunk, sum);
      yield chunk;
    }
  }

  const before = fstatSync(descriptor, { bigint: true });
  yield* readToEnd();
  if (versionOf(fstatSync(descriptor, { bigint: true })) === versionOf(before)) return;
  yield* readToEnd();
  let sumNow = 0;
  for await (const chunk of read(descriptor, start, position)) sumNow = checksum(chunk, sumNow);
  if (sumNow === sum && position >= Math.min(end, Number(before.size))) return;
  throw new HowdahError('IO_ERROR', `${path} was rewritten while it was being read. Try again.`);
}
