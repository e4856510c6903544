import { HowdahError } from '@howdah/contracts';
import type { Pair } from '@howdah/job-api';
import { Span } from '../span.js';

const FIELDS = /^(\d+(-\d*)?(,\d+(-\d*)?)*)?$/;

/**
 * Hadoop's `FieldSelectionMapReduce`, which is like `cut`: it makes a pair of a record's fields.
 * @param spec - The key's fields, a colon and the value's, counted from 0, such as `6,1-3:4-`.
 */
export function fieldSelector(
  spec: string,
  separator: string,
): (record: readonly Span[]) => Pair<Span, Span> {
  const lists = spec.split(':');
  if (lists.length > 2 || !lists.every((list) => FIELDS.test(list))) {
    const form = "Write the key's fields, a colon and the value's, such as 6,1-3:4-.";
    throw new HowdahError('INVALID_ARGUMENT', `"${spec}" does not select fields. ${form}`);
  }
  const between = Buffer.from(separator).toString('latin1');
  // With no fields for the key, those of the value take its place.
  const [keyList = '', valueList = ''] = lists.filter(Boolean);
  const pick = (list: string, fields: readonly string[]): Span => {
    const picked = list
      .split(',')
      .filter(Boolean)
      .flatMap((range) => {
        const [first, last = first] = range.split('-');
        if (last === '') return fields.slice(Number(first));
        return Array.from(
          { length: Number(last) - Number(first) + 1 },
          (_, i) => fields[Number(first) + i] ?? '',
        );
      });
    return Span.fromByteString(picked.join(between));
  };
  return (record) => {
    const fields = record.flatMap((part) => part.toByteString().split(between));
    return [pick(keyList, fields), pick(valueList, fields)];
  };
}
