/*
 * A record may be tens of MiB, and each step of a task makes a copy of it. The garbage collector
 * frees such copies late, so that together they would take several times the memory that is needed.
 */

/** From this size on, a record is not copied where that can be avoided, nor its buffer kept. */
export const LARGE_BYTES = 16 * 1024 * 1024;

let collectGarbage: (() => void) | undefined;

/** Registers a function that collects garbage, to be called before each large buffer or string is made. It is for task processes. */
export function collectBeforeLargeAllocations(collect: () => void): void {
  collectGarbage = collect;
}

/** Frees earlier copies, if `sizeBytes` is large and the process has asked for that. */
export function makeRoomFor(sizeBytes: number): void {
  if (sizeBytes >= LARGE_BYTES) collectGarbage?.();
}
