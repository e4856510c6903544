/*
 * An upload is written under a hidden name, which jobs skip, and renamed once it is complete. The
 * NameNode knows such a name, and deletes a draft whose writer has aborted or died.
 */
import { baseName } from '@howdah/contracts';
import { bytesToHex } from '@noble/hashes/utils.js';

/** A name for a draft, such as `.3f9c01d27be4._COPYING_`. */
export function draftName(randomBytes: (count: number) => Uint8Array): string {
  return `.${bytesToHex(randomBytes(6))}._COPYING_`;
}

/** Whether `path` ends in a {@link draftName}. */
export function isDraft(path: string): boolean {
  return /^\.[\da-f]{12}\._COPYING_$/.test(baseName(path));
}
