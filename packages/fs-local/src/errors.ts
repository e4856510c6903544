import { constants } from 'node:os';
import { HowdahError, isHowdahError, messageOf, type ErrorCode } from '@howdah/contracts';

const SYSTEM_ERRORS: Readonly<Record<string, readonly [ErrorCode, string]>> = {
  ENOENT: ['NOT_FOUND', 'does not exist'],
  ENOTDIR: ['NOT_FOUND', 'does not exist: part of its path is a file'],
  EEXIST: ['ALREADY_EXISTS', 'already exists'],
  EISDIR: ['IS_A_DIRECTORY', 'is a directory'],
  ENOTEMPTY: ['DIRECTORY_NOT_EMPTY', 'is a directory that is not empty'],
  EACCES: ['PERMISSION_DENIED', 'is not accessible to this user: check its permissions'],
  EPERM: ['PERMISSION_DENIED', 'is not accessible to this user: check its permissions'],
  EROFS: ['PERMISSION_DENIED', 'is on a read-only disk'],
  ENOSPC: ['STORAGE_FULL', 'cannot be written: the disk is full'],
  EDQUOT: ['STORAGE_FULL', 'cannot be written: the disk quota is used up'],
  ELOOP: ['IO_ERROR', 'leads into a loop of symbolic links'],
  ENAMETOOLONG: ['INVALID_ARGUMENT', 'is too long a path for this machine'],
  EXDEV: ['UNSUPPORTED', 'cannot be renamed onto another disk: copy it instead'],
};

/** Whether `error` is a system error with one of these names, such as `ENOENT`. */
export function isErrno(error: unknown, ...names: readonly string[]): boolean {
  const { code, errno } = error as NodeJS.ErrnoException;
  // Node has no name for some, such as EDQUOT, and gives only the number.
  const numbers: Readonly<Record<string, number>> = constants.errno;
  return names.some((name) => name === code || (errno !== undefined && numbers[name] === -errno));
}

/** Turns a system error at `path` into the error that the `FileSystem` port specifies. */
export function fileError(cause: unknown, path: string): HowdahError {
  if (isHowdahError(cause)) return cause;
  const known = Object.entries(SYSTEM_ERRORS).find(([name]) => isErrno(cause, name));
  const [code, problem] = known?.[1] ?? ['IO_ERROR', `cannot be used: ${messageOf(cause)}`];
  return new HowdahError(code, `${path} ${problem}.`, { cause });
}

/** For a `catch`: gives `undefined` if the file does not exist, and throws any other error again. */
export function ignoreMissing(error: unknown): undefined {
  if (isErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw error;
}
