import { constants } from 'node:os';
import { HowdahError, isHowdahError, messageOf, type ErrorCode } from '@howdah/contracts';

const MEANINGS: Readonly<Record<string, readonly [ErrorCode, string]>> = {
  ENOENT: ['NOT_FOUND', 'does not exist'],
  EEXIST: ['ALREADY_EXISTS', 'already exists'],
  EACCES: ['PERMISSION_DENIED', 'cannot be used by this user: check its permissions'],
  ENOSPC: ['STORAGE_FULL', 'cannot grow: the disk is full'],
  EDQUOT: ['STORAGE_FULL', 'cannot grow: the disk quota is used up'],
};

/** Whether `error` is the system's, with one of these names. */
export function isErrno(error: unknown, ...names: readonly string[]): boolean {
  const { code, errno } = error as NodeJS.ErrnoException;
  // Node has no name for some, such as EDQUOT, and gives only the number.
  const numbers: Readonly<Record<string, number>> = constants.errno;
  return names.some((name) => name === code || -Number(numbers[name]) === errno);
}

/** A system error at `path`, as the error that the storage spec names. */
export function storageError(cause: unknown, path: string): HowdahError {
  if (isHowdahError(cause)) return cause;
  const known = Object.entries(MEANINGS).find(([name]) => isErrno(cause, name));
  const [code, problem] = known?.[1] ?? ['IO_ERROR', `cannot be used: ${messageOf(cause)}`];
  return new HowdahError(code, `${path} ${problem}.`, { cause });
}
