import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The paths of a job's part files, in order. */
export function partFiles(folder) {
  const names = readdirSync(folder).filter((name) => name.startsWith('part-'));
  if (names.length === 0) throw new Error(`There are no part files in ${folder}.`);
  return names.sort().map((name) => join(folder, name));
}
