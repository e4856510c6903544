import type { Random } from '@howdah/contracts';
import { bytesToHex } from '@noble/hashes/utils.js';

/** A name that nobody else will pick, such as `DS-3f9a0c17b2e4d865`. */
export function uniqueName(prefix: string, random: Random): string {
  return `${prefix}-${bytesToHex(random.bytes(8))}`;
}

/** A whole number from 1 to 2³¹ − 1, which V8 stores without allocating. */
export function randomId(random: Random): number {
  return 1 + Math.floor(random.next() * (2 ** 31 - 1));
}
