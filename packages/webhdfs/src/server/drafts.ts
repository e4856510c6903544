import { randomBytes } from 'node:crypto';
import {
  childPath,
  hasCode,
  HowdahError,
  isHowdahError,
  parentPath,
  type FileWriter,
} from '@howdah/contracts';
import type { HdfsClient, HdfsCreateOptions, HdfsStatus } from '@howdah/hdfs-core';

/** How to make a file that appears whole. */
export interface DraftOptions extends HdfsCreateOptions {
  /** Does more to the draft before it gets its name. */
  finish?(draft: string): Promise<void>;
}

/**
 * Writes `chunks` under a hidden name, which jobs pass over, and renames that to `path` once it is
 * whole. So an upload that is cut off leaves no short file, and costs no file that was there.
 */
export async function writeInPlaceOf(
  hdfs: HdfsClient,
  path: string,
  chunks: AsyncIterable<Uint8Array>,
  { overwrite, finish, ...options }: DraftOptions,
): Promise<void> {
  const draft = childPath(parentPath(path), `.${randomBytes(6).toString('hex')}._COPYING_`);
  try {
    await pour(chunks, await hdfs.create(draft, options));
    await finish?.(draft);
    await hdfs.rename(draft, path, { overwrite });
  } catch (error) {
    // The first failure is the one worth telling.
    await hdfs.delete(draft).catch(() => undefined);
    if (!isHowdahError(error)) throw error;
    const message = error.message.replaceAll(draft, () => path);
    throw new HowdahError(error.code, message, { cause: error });
  }
}

/** Writes all of `chunks` and closes the file, or else gives its lease back. */
export async function pour(chunks: AsyncIterable<Uint8Array>, writer: FileWriter): Promise<void> {
  try {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  } finally {
    await writer.abort();
  }
}

/** The status of `path`, if anything is there. */
export function statusIfExists(hdfs: HdfsClient, path: string): Promise<HdfsStatus | undefined> {
  return hdfs
    .status(path)
    .catch((error: unknown) => (hasCode(error, 'NOT_FOUND') ? undefined : Promise.reject(error)));
}
