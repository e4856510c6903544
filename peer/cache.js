import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const USER_CACHE = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
const ROOT = join(process.env.XDG_CACHE_HOME || join(homedir(), USER_CACHE), 'howdah');

/**
 * The path of a folder in the user's cache, which `make(path)` creates on first use. The name must
 * change whenever the contents should.
 */
export function cached(name, make) {
  const folder = join(ROOT, name);
  // The mark is written last, so that an interrupted attempt is started again.
  const mark = `${folder}.ready`;
  if (existsSync(mark) && existsSync(folder)) return folder;
  console.error(`Making ${folder} (first use only)`);
  for (const path of [mark, folder]) rmSync(path, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  make(folder);
  writeFileSync(mark, '');
  return folder;
}
