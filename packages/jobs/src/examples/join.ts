import {
  defineInput,
  defineJob,
  hashPartition,
  keyValueTextInput,
  type JobInput,
} from '@howdah/job-api';

type Side = 'left' | 'right';
type Key = readonly [id: string, side: Side];
type Row = readonly [side: Side, value: string];

/** Tags each row with its side. In the key, the tag sorts the left rows of an id before the right. */
function tagged(side: Side): JobInput<string, string, Key, Row> {
  return defineInput({
    input: keyValueTextInput,
    *map(id, value) {
      const isBlankLine = id === '' && value === '';
      const key: Key = [id, side];
      if (!isBlankLine) yield [key, [side, value]];
    },
  });
}

/**
 * A reduce-side join: all rows with one id meet at one reducer. Only an id's left rows are held in
 * memory, so give the smaller table first.
 */
export default defineJob({
  inputs: { left: tagged('left'), right: tagged('right') },
  partition: ([id], reducers) => hashPartition(id, reducers),
  group: ([a], [b]) => Number(a !== b),
  *reduce([id], rows) {
    const lefts: string[] = [];
    for (const [side, value] of rows) {
      if (side === 'left') lefts.push(value);
      else for (const left of lefts) yield [id, `${left}\t${value}`];
    }
  },
});
