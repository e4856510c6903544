import { HowdahError, type Clock } from '@howdah/contracts';
import { isDraft } from '@howdah/hdfs-core';
import { sleep } from '@howdah/rpc';
import { asAnyHdfs } from './changes.js';
import { pour, storeFile, type WriteOptions } from './staging.js';
import { entryAt, type Entry, type Place } from './volume.js';
import { childrenOf } from './walk.js';

const TAIL_BYTES = 1024;
const FOLLOW_POLL_MS = 500;
const NEWLINE = Uint8Array.of(0x0a);

/** The files among `sources` and directly inside them, one after another, as `-getmerge` has them. */
export async function* mergedContent(
  sources: AsyncIterable<Entry>,
  { addsNewlines = false, skipsEmpty = false },
): AsyncGenerator<Uint8Array, void> {
  for await (const source of sources) {
    for await (const { volume, path, type, sizeBytes } of childrenOf(source)) {
      if (type === 'directory' || isDraft(path)) continue;
      yield* volume.read(path);
      if (addsNewlines && (sizeBytes > 0 || !skipsEmpty)) yield NEWLINE;
    }
  }
}

/** The last kilobyte of a file. Given a clock, it goes on with whatever is added, for ever. */
export async function* tailOf(file: Entry, clock?: Clock): AsyncGenerator<Uint8Array, void> {
  const { volume, path } = file;
  let offset = Math.max(0, file.sizeBytes - TAIL_BYTES);
  for (;;) {
    for await (const chunk of volume.read(path, { offset })) {
      offset += chunk.length;
      yield chunk;
    }
    if (!clock) return;
    await sleep(clock, FOLLOW_POLL_MS);
    if ((await volume.status(path)).sizeBytes < offset) {
      throw new HowdahError('IO_ERROR', `${path} has been replaced by a shorter file.`);
    }
  }
}

/** Adds to the end of a file in HDFS, which is made if it is missing. */
export async function appendToFile(
  chunks: AsyncIterable<Uint8Array>,
  target: Place,
  options: WriteOptions,
): Promise<void> {
  const hdfs = asAnyHdfs(target);
  if (await entryAt(target)) await pour(chunks, await hdfs.append(target.path), options);
  else await storeFile(chunks, target, options);
}
