/**
 * This machine's files as a Howdah file system.
 *
 * @example
 * ```ts
 * const entries = await localFileSystem().list(resolveLocalPath('books'));
 * ```
 *
 * @packageDocumentation
 */
export { fileError, isErrno, ignoreMissing } from './errors.js';
export { removeTree, setModes } from './folders.js';
export { localFileSystem, type LocalFileSystemOptions } from './local-file-system.js';
export { syncDirectory } from './names.js';
export {
  localWorkingDirectory,
  locateLocalPath,
  NoSuchDirectory,
  resolveLocalPath,
} from './paths.js';
export { lookUp, versionOf } from './status.js';
