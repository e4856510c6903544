import { hasCode } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';
import { readAll } from '@howdah/io';
import { Violation } from './violation.js';

/** The folder in which the writers work. */
export const DATA_FOLDER = '/data';

/** What a file must look like, given the answers that its clients have received. */
export interface ExpectedFile {
  /**
   * Its possible paths; `undefined` means that it does not exist. An unanswered call leaves two.
   */
  paths: readonly (string | undefined)[];
  /** All that has been written to it, acknowledged or not. */
  bytes: Uint8Array;
  /** How many of those bytes were acknowledged, or have been read. */
  minBytes: number;
  /**
   * While an atomic append is open, or its result is unknown: the only lengths that are allowed.
   */
  lengths?: readonly number[];
  /** The user who made it, if that is not the cluster's owner. */
  readonly owner?: string;
  /**
   * After an unanswered concat: the target, which must have this file's bytes if this file is gone.
   */
  joinedTo?: ExpectedFile;
}

/** Whether a file surely exists, under a name that is known. */
export function hasKnownPath({ paths }: ExpectedFile): boolean {
  return paths.length === 1 && paths[0] !== undefined;
}

/**
 * The offset of the first byte that differs, or `undefined` if `actual` is a prefix of `expected`.
 */
export function firstDifference(actual: Uint8Array, expected: Uint8Array): number | undefined {
  const offset = actual.findIndex((byte, i) => byte !== expected[i]);
  return offset < 0 ? undefined : offset;
}

/**
 * Checks that a file has not lost bytes that were acknowledged or read.
 * @throws {@link Violation}
 */
export function checkSize(path: string, sizeBytes: number, minBytes: number): void {
  if (sizeBytes >= minBytes) return;
  throw new Violation(
    'data',
    `${path} has ${sizeBytes} bytes, but ${minBytes} were acknowledged or read.`,
  );
}

/**
 * Checks that a file has all of an atomic append or none of it.
 * @throws {@link Violation}
 */
export function checkWholeAppend(
  path: string,
  sizeBytes: number,
  lengths?: readonly number[],
): void {
  if (!lengths || lengths.includes(sizeBytes)) return;
  const problem = `${path} has ${sizeBytes} bytes, not ${lengths.join(' or ')}`;
  throw new Violation('data', `${problem}, so it shows part of an atomic append.`);
}

/**
 * Reads a file, and checks it.
 * @throws {@link Violation}, or the reader's own error.
 */
export async function checkRead(hdfs: HdfsClient, path: string, file: ExpectedFile): Promise<void> {
  const { minBytes, lengths } = file;
  const bytes = await readAll(hdfs.read(path));
  checkSize(path, bytes.length, minBytes);
  if (lengths === file.lengths) checkWholeAppend(path, bytes.length, lengths);
  const offset = firstDifference(bytes, file.bytes);
  if (offset !== undefined) {
    throw new Violation('data', `Byte ${offset} of ${path} is not the one that was written.`);
  }
  // Bytes that were read must stay readable, just like bytes that were acknowledged.
  file.minBytes = Math.max(file.minBytes, bytes.length);
}

/**
 * Checks, on a healthy cluster, that the writers' folder holds the expected files and no others.
 * @throws {@link Violation}, or the reader's own error.
 */
export async function checkFiles(hdfs: HdfsClient, files: readonly ExpectedFile[]): Promise<void> {
  const listing = await hdfs.list(DATA_FOLDER).catch((error: unknown) => {
    throw hasCode(error, 'NOT_FOUND')
      ? new Violation('names', `${DATA_FOLDER} is missing.`)
      : error;
  });
  const unexplained = new Set(listing.map(({ path }) => path));
  for (const source of files) resolveConcat(source, unexplained);
  for (const file of files) {
    const path = file.paths.find(
      (candidate) => candidate !== undefined && unexplained.delete(candidate),
    );
    const owner = listing.find((status) => status.path === path)?.owner;
    if (owner && file.owner && owner !== file.owner) {
      throw new Violation('users', `${path} belongs to ${owner}, not to ${file.owner}.`);
    }
    if (!file.paths.includes(path)) throw new Violation('names', `${file.paths[0]} is missing.`);
    if (path !== undefined) await checkRead(hdfs, path, file);
  }
  for (const path of unexplained) {
    throw new Violation('names', `${path} exists, but it was removed or never created.`);
  }
}

/** A concat is atomic, so whether its source still exists decides what its target must hold. */
function resolveConcat(source: ExpectedFile, existing: ReadonlySet<string>): void {
  const { joinedTo: target, paths, bytes } = source;
  if (!target) return;
  const isJoined = !paths.some((candidate) => candidate !== undefined && existing.has(candidate));
  if (isJoined) target.minBytes = target.bytes.length;
  else target.bytes = target.bytes.subarray(0, target.bytes.length - bytes.length);
  source.joinedTo = undefined;
}
