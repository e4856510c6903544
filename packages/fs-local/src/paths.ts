import { lstatSync, realpathSync, statSync } from 'node:fs';
import { childPath, HowdahError, parentPath, type QualifiedPath } from '@howdah/contracts';
import { fileError, isErrno } from './errors.js';

/** A local path needs a directory where there is none, as `typo/../a` or `file.txt/` does. */
export class NoSuchDirectory extends HowdahError {
  constructor(path: string, directory: string) {
    super('NOT_FOUND', `${path} leads nowhere, since there is no directory ${directory}.`);
  }
}

/**
 * The absolute path that `path` means to the system. Node's `path.resolve` only edits the text, and
 * so takes `link/..` for the directory that holds the link, not the one above the link's target.
 * No other link is resolved, and the path need not exist.
 * @throws {@link NoSuchDirectory}
 */
export function resolveLocalPath(path: string, directory = process.cwd()): string {
  let resolved = '/';
  for (const name of (path.startsWith('/') ? path : `${directory}/${path}`).split('/')) {
    if (name === '..') resolved = directoryAbove(resolved, path);
    else if (name !== '' && name !== '.') resolved = childPath(resolved, name);
  }
  if (/\/\.?$/.test(path) && isDirectory(resolved) === false) {
    throw new NoSuchDirectory(path, resolved);
  }
  return resolved;
}

/** As {@link resolveLocalPath}, for a word that may not be a path. It never throws. */
export function locateLocalPath(word: string, directory = process.cwd()): string {
  try {
    return resolveLocalPath(word, directory);
  } catch {
    return word.startsWith('/') ? word : childPath(directory, word);
  }
}

/** Where `file:` paths start. With it, `parsePath` reads them as the system does. */
export function localWorkingDirectory(
  path = process.cwd(),
): QualifiedPath & { resolve(text: string): string } {
  return { scheme: 'file', path, resolve: (text) => resolveLocalPath(text, path) };
}

function directoryAbove(directory: string, wholePath: string): string {
  if (!isDirectory(directory)) throw new NoSuchDirectory(wholePath, directory);
  const isLink = lstatSync(directory).isSymbolicLink();
  return parentPath(isLink ? realpathSync.native(directory) : directory);
}

/** `undefined` if nothing is there. */
function isDirectory(path: string): boolean | undefined {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    if (isErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw fileError(error, path);
  }
}
