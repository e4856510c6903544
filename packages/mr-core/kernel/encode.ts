/* Writes rows as the records of an IFile, for a caller that would only copy them there. */
import { copyBytes, writeVInt } from './bytes';
import { rowAt } from './rows';

const CAPACITY_BYTES = 64 * 1024;
const MAX_HEADER_BYTES = 10;

/** The address of the records. */
export const ENCODED: usize = memory.data(CAPACITY_BYTES + 16);
/** Where they end. */
export let encodedEnd: usize = 0;
/** How many they are. */
export let encodedRecords = 0;

/** Encodes the rows from `first` on, up to `end` or to one that does not fit, and returns where it stopped. */
export function encodeRows(first: i32, end: i32): i32 {
  let at = ENCODED;
  let records = 0;
  let index = first;
  for (; index < end; index++) {
    const row = rowAt(index);
    const mostBytes = u64(row.copies) * u64(row.valueEnd - row.keyStart + MAX_HEADER_BYTES);
    if (u64(at - ENCODED) + mostBytes > u64(CAPACITY_BYTES)) break;
    for (let copy = 0; copy < row.copies; copy++) {
      at = writeVInt(i32(row.keyEnd - row.keyStart), at);
      at = writeVInt(i32(row.valueEnd - row.keyEnd), at);
      at = copyBytes(row.keyStart, row.valueEnd, at);
    }
    records += row.copies;
  }
  encodedEnd = at;
  encodedRecords = records;
  return index;
}
