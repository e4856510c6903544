import { readdirSync } from 'node:fs';

/** How many files and sockets this process has open. */
export function countDescriptors(): number {
  return readdirSync('/dev/fd').length;
}
