/* Two regions of memory. The hash table uses them while the buffer fills, and the sort while it is spilled. */
import { allocate } from './bytes';

/** The region that holds the table's slots, or the sort's items. */
export let current: usize = 0;
/** The region into which those are moved. */
export let spare: usize = 0;

/** Allocates both regions, each of that size. */
export function startWorkSpace(sizeBytes: i32): void {
  current = allocate(sizeBytes);
  spare = allocate(sizeBytes);
}

/** Makes the spare region the current one. */
export function swapRegions(): void {
  const old = current;
  current = spare;
  spare = old;
}
