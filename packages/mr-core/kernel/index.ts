/*
 * The fast sorter's loops over many records: counting copies, sorting and merging.
 *
 * This is AssemblyScript, which is TypeScript with machine integers and raw memory. A `usize` is an
 * address. A class marked `@unmanaged` only names the fields that lie at an address. `npm run kernel`
 * compiles it to WebAssembly, and `src/sort/fast/kernel/` calls it.
 */
export * from './buffer';
export { ENCODED, encodedEnd, encodedRecords, encodeRows } from './encode';
export { emptiedSource, mergeRows, playAll, replay, startMerge } from './merge';
export { setOrder } from './order';
export { ROWS } from './rows';
export { shortBatchAddress } from './short-pairs';
export { continueSort, sortedRows, startSort } from './sort';
export { fillWindow, takenBytes, windowOf } from './sources';
