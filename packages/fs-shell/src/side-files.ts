/* Side files are stored beside a user's data, but are not part of it. */
import { baseName, isUnfinishedCopy } from '@howdah/contracts';

/** If `path` is named as a checksum file is, `.<name>.crc`, the name of the file that it checks. */
export function checkedName(path: string): string | undefined {
  return /^\.(.+)\.crc$/s.exec(baseName(path))?.[1];
}

/** Whether `path` is an unfinished copy or a checksum file. */
export function isSideFile(path: string): boolean {
  return isUnfinishedCopy(path) || checkedName(path) !== undefined;
}

/** Whether one name of a glob asks for such files, as `.*` and `*.crc` do. */
export function asksForSideFiles(glob: string): boolean {
  return /^\.|\.crc|_COPYING_/.test(glob);
}
