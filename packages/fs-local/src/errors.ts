import { constants } from 'node:os';
import { HowdahError, isHowdahError, messageOf, type ErrorCode } from '@howdah/contracts';

const MEANINGS: Readonly<Record<string, readonly [ErrorCode, string]>> = {
  ENOENT: ['NOT_FOUND', 'does not exist'],
  ENOTDIR: ['NOT_FOUND', 'does not exist: part of its path is a file'],
  EEXIST: ['ALREADY_EXISTS', 'already exists'],
  EISDIR: ['IS_A_DIRECTORY', 'is a directory'],
  ENOTEMPTY: ['DIRECTORY_NOT_EMPTY', 'is a directory that is not empty'],
  EACCES: ['PERMISSION_DENIED', 'is closed to this user: check its permissions'],
  EPERM: ['PERMISSION_DENIED', 'is closed to this user: check its permissions'],
  EROFS: ['PERMISSION_DENIED', 'is on a read-only disk'],
  ENOSPC: ['STORAGE_FULL', 'cannot be written: the disk is full'],
  EDQUOT: ['STORAGE_FULL', 'cannot be written: the disk quota is used up'],
  ELOOP: ['IO_ERROR', 'leads into a loop of symbolic links'],
  ENAMETOOLONG: ['INVALID_ARGUMENT', 'is too long a path for this machine'],
  EXDEV: ['UNSUPPORTED', 'cannot be renamed onto another disk: copy it instead'],
};

/** Whether `error` is the system's, with one of these names. */
export function isErrno(error: unknown, ...names: readonly string[]): boolean {
  const { code, errno } = error as NodeJS.ErrnoException;
  // Node has no name for some, such as EDQUOT, and gives only the number.
  const numbers: Readonly<Record<string, number>> = constants.errno;
  return names.some((name) => name === code || -numbers[name]! === errno);
}

/** What the port calls a failure of the system at `path`. */
export function fileError(cause: unknown, path: string): HowdahError {
  if (isHowdahError(cause)) return cause;
  const known = Object.entries(MEANINGS).find(([name]) => isErrno(cause, name));
  const [code, problem] = known?.[1] ?? ['IO_ERROR', `cannot be used: ${messageOf(cause)}`];
  return new HowdahError(code, `${path} ${problem}.`, { cause });
}

/** For a `catch`: nothing is there, which is no failure. */
export function unlessMissing(error: unknown): undefined {
  if (isErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw error;
}
