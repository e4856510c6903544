/* Checks the first bytes of a job's input files before the job is submitted. */
import {
  hasCode,
  HowdahError,
  messageOf,
  type FileStatus,
  type FileSystem,
} from '@howdah/contracts';
import { readAll } from '@howdah/io';
import type { InputFile, InputFormat } from '@howdah/job-api';

/** The size of the one split of a file whose size is not known. It ends where the file does. */
export const UNKNOWN_SIZE = Number.MAX_SAFE_INTEGER;

/** Opening every one of many small files would be slow. A map checks its file in any case. */
const SAMPLED_FILES_PER_EXTENSION = 256;
/** The size that Linux gives for a file that it generates as it is read: 0 under /proc, and a page under /sys. */
const GENERATED_FILE_SIZES = [0, 4096, 16_384, 65_536];

/** Chooses which small files to look at: the first of each extension. */
export function fileSampler(): (path: string) => boolean {
  const counts = new Map<string, number>();
  return (path) => {
    const extension = /\.\d?[a-z][a-z\d]{0,7}$/i.exec(path)?.[0] ?? '';
    const count = (counts.get(extension) ?? 0) + 1;
    counts.set(extension, count);
    return count <= SAMPLED_FILES_PER_EXTENSION;
  };
}

/**
 * Has a format look at a file, and tells whether it may still be split.
 * @throws `BAD_RECORD`, `CORRUPT_DATA` or `UNSUPPORTED` if the format cannot read it.
 */
export async function inspect(
  format: InputFormat<unknown, unknown>,
  file: InputFile,
  shownPath: string,
): Promise<boolean> {
  let hasReadFailed = false;
  async function* bytesFrom(offset: number): AsyncGenerator<Uint8Array, void> {
    try {
      yield* file.bytesFrom(offset);
    } catch (error) {
      hasReadFailed = true;
      throw error;
    }
  }
  try {
    return (await format.inspect?.({ ...file, bytesFrom }))?.isSplittable ?? true;
  } catch (error) {
    // A DataNode that is unavailable may be back for the map, which is tried several times.
    if (hasReadFailed) return true;
    if (!hasCode(error, 'BAD_RECORD', 'CORRUPT_DATA', 'UNSUPPORTED')) throw error;
    throw new HowdahError(
      (error as HowdahError).code,
      `Could not read ${shownPath}. ${messageOf(error)}`,
    );
  }
}

/** Whether a local file ends somewhere other than where the system says. */
export async function hasWrongSize(
  fileSystem: FileSystem,
  { path, sizeBytes }: FileStatus,
): Promise<boolean> {
  if (fileSystem.scheme !== 'file' || !GENERATED_FILE_SIZES.includes(sizeBytes)) return false;
  const offset = Math.max(0, sizeBytes - 1);
  return (
    offset + (await readAll(fileSystem.read(path, { offset, length: 2 }))).length !== sizeBytes
  );
}
