import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The inodes of a folder and of all that is in it. */
export function inodesIn(folder: string): Set<bigint | undefined> {
  const names = ['', ...readdirSync(folder, { recursive: true, encoding: 'utf8' })];
  const options = { bigint: true, throwIfNoEntry: false } as const;
  return new Set(names.map((name) => statSync(join(folder, name), options)?.ino));
}
