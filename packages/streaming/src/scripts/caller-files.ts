/*
 * With no cluster, scripts see the caller's files. They do not run in the caller's folder itself, or
 * those that run at once would share their temporary files. They run in a mirror of it, made of links:
 *
 *   ~/course/lab1/map.py      work/.caller/course/lab1/map.py
 *   ~/course/data             work/.caller/course/data          (../data to the script)
 */
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isErrno, locateLocalPath } from '@howdah/fs-local';

const MIRROR = '.caller';

/**
 * Makes the mirror of the caller's folder and of the two above it, and returns the first.
 * Shipped files, which are in `workDirectory`, take priority over the caller's.
 */
export function mirrorCaller(callerDirectory: string, workDirectory: string): string {
  const top = resolve(callerDirectory, '../..');
  const mirrorOf = (folder: string): string => join(workDirectory, MIRROR, relative(top, folder));
  const cwd = mirrorOf(callerDirectory);
  // An attempt's scripts share one.
  if (existsSync(cwd)) return cwd;
  mkdirSync(cwd, { recursive: true });
  linkEntries(workDirectory, cwd);
  for (const folder of [callerDirectory, dirname(callerDirectory), top]) {
    linkEntries(folder, mirrorOf(folder));
  }
  return cwd;
}

/** A command's words, with the paths that start with `../` made absolute, since they may leave the mirror. */
export function resolveParentPaths(words: readonly string[], callerDirectory: string): string[] {
  return words.map((word) => {
    const path = locateLocalPath(word, callerDirectory);
    return word.startsWith('../') && existsSync(path) ? path : word;
  });
}

/** Gives `mirror` a link to each entry of `folder` that it has no entry for. */
export function linkEntries(folder: string, mirror: string): void {
  for (const name of namesIn(folder).filter((name) => name !== MIRROR)) {
    try {
      symlinkSync(join(folder, name), join(mirror, name));
    } catch (error) {
      if (!isErrno(error, 'EEXIST')) throw error;
    }
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    // On a shared machine, /home is often closed to listing.
    if (isErrno(error, 'EACCES') || isErrno(error, 'EPERM')) return [];
    throw error;
  }
}
