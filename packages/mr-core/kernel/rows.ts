/* A sort and a merge give their records in batches, as rows that tell where each record lies. */
import { isSame } from './bytes';

/** `RowCursor` reads these fields by their numbers. */
@unmanaged
export class Row {
  keyStart: usize;
  keyEnd: usize;
  valueEnd: usize;
  copies: i32;
  /** 1 if the row before it, in this batch, has the same key. */
  repeatsKey: i32;
}

/** The most rows in a batch. Their records must stay in the processor's cache until they are read. */
export const MAX_ROWS = 256;

/** The address of the first row. */
export const ROWS: usize = memory.data(MAX_ROWS * offsetof<Row>());

/** Adds a record to a batch of `count` rows, and returns the new count. A copy of the last record takes no row. */
export function addRow(
  count: i32,
  keyStart: usize,
  keyEnd: usize,
  valueEnd: usize,
  copies: i32,
): i32 {
  let repeatsKey = false;
  if (count > 0) {
    const last = rowAt(count - 1);
    repeatsKey = isSame(last.keyStart, last.keyEnd, keyStart, keyEnd);
    const isCopy = repeatsKey && isSame(last.keyEnd, last.valueEnd, keyEnd, valueEnd);
    if (isCopy && copies <= i32.MAX_VALUE - last.copies) {
      last.copies += copies;
      return count;
    }
  }
  const row = rowAt(count);
  row.keyStart = keyStart;
  row.keyEnd = keyEnd;
  row.valueEnd = valueEnd;
  row.copies = copies;
  row.repeatsKey = i32(repeatsKey);
  return count + 1;
}

/** Row number `index` of the batch. */
export function rowAt(index: i32): Row {
  return changetype<Row>(ROWS + index * offsetof<Row>());
}
