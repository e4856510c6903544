/*
 * The name of the last call that a program made. A program in an endless loop cannot be asked for it,
 * and a message for each call would be slow. So it overwrites a small file, which the parent reads.
 */
import { randomUUID } from 'node:crypto';
import { openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** The file's descriptor in the child: the one after stdin, stdout, stderr and the messages. */
const CHILD_DESCRIPTOR = 4;
const MAX_BYTES = 200;

let lastName = '';

/** In the child: records that the code under test is about to be called, such as `storage.list`. */
export function reportCall(name: string): void {
  if (name !== lastName) writeSync(CHILD_DESCRIPTOR, `${(lastName = name)}\n`, 0);
}

/** In the parent: opens a file without a name, for the child. The caller closes it. */
export function openCallFile(folder: string): number {
  const path = join(folder, randomUUID());
  const descriptor = openSync(path, 'wx+');
  unlinkSync(path);
  return descriptor;
}

/** In the parent: the last name that the child reported, or an empty string. */
export function readLastCall(descriptor: number): string {
  const bytes = Buffer.alloc(MAX_BYTES);
  const length = readSync(descriptor, bytes, 0, MAX_BYTES, 0);
  return bytes.toString('utf8', 0, length).split('\n')[0]!;
}
