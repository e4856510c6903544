/* The work of a process that is killed at a random moment. */
import { childPath, type FileSystem } from '@howdah/contracts';
import { payload } from '../payloads.js';

/** The files of the attempt with this number, and their bytes. */
export function filesOfAttempt(attempt: number): [name: string, bytes: Uint8Array][] {
  return ['a', 'b', 'c'].map((name, index) => [name, payload(1 + 3000 * index, attempt)]);
}

/** Makes a file in two writes. */
export async function writeFile(fs: FileSystem, path: string, bytes: Uint8Array): Promise<void> {
  const writer = await fs.create(path);
  await writer.write(bytes.subarray(0, bytes.length >> 1));
  await writer.write(bytes.subarray(bytes.length >> 1));
  await writer.close();
}

/** Writes an attempt's files in `work/N`, renames that to `done/N`, and then its last file to `out/N`. */
export async function commitAttempt(
  fs: FileSystem,
  root: string,
  attempt: number,
  onStep: () => void,
): Promise<void> {
  const at = (name: string): string => childPath(root, name);
  for (const [name, bytes] of filesOfAttempt(attempt)) {
    await writeFile(fs, at(`work/${attempt}/${name}`), bytes);
    onStep();
  }
  await fs.rename(at(`work/${attempt}`), at(`done/${attempt}`));
  onStep();
  await fs.rename(at(`done/${attempt}/c`), at(`out/${attempt}`));
  onStep();
}

/** How many steps `commitAttempt` reports. */
export const STEPS_PER_ATTEMPT = 5;
