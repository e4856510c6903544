/*
 * A read that misses the processor's cache takes as long as hundreds of instructions. In the loop
 * that needs the data, such reads would happen one after another. So a short loop reads a whole batch
 * first, and the processor overlaps those reads.
 */

const SINK = memory.data(4);

/** Reads a byte, which brings it and its neighbours into the cache. */
export function prefetch(address: usize): void {
  // If it were not stored, the compiler would remove the read.
  store<u8>(SINK, load<u8>(address));
}
