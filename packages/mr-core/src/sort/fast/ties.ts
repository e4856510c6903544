import type { RecordOrder } from '../records.js';

/**
 * Whether records that differ may tie in `order`, so that their bytes must be compared last, as
 * `compareRecords` always does. In an order that has digits, only identical bytes tie.
 */
export function mayTie({ key, exactKey = key, value }: RecordOrder): boolean {
  return !exactKey.digit || !value.digit;
}
