// Real mistakes, each of which strict tsc must report on the marked line.
import { csvInput, csvRowsInput, defineInput, defineJob, tsvInput, writables } from 'howdah';

declare function sum(word: string, counts: Iterable<number>): Iterable<readonly [string, number]>;

export const unknownPart = defineJob({
  map: (_offset, line) => [[line, 1]],
  // @ts-expect-error -- The part is called reduce.
  reducer: sum,
});

export const notAPair = defineJob({
  // @ts-expect-error -- It returns one pair, and not an array of pairs.
  map: (_offset, line) => [line, 1],
});

export const threeInAPair = defineJob({
  // @ts-expect-error -- A pair has two items.
  *map(offset, line) {
    yield [line, offset, 1];
  },
});

export const mapReturnsNothing = defineJob({
  // @ts-expect-error -- To emit nothing, a map returns [].
  map(_offset, line) {
    if (line === '') return;
    return [[line, 1]];
  },
});

export const reduceReturnsATotal = defineJob({
  map: (_offset, line) => [[line, 1]],
  // @ts-expect-error -- A reduce returns pairs.
  reduce: (_line, counts) => [...counts].length,
});

export const valuesAreNotAnArray = defineJob({
  map: (_offset, line) => [[line, 1]],
  // @ts-expect-error -- They can only be looped over.
  reduce: (line, counts) => [[line, counts.length]],
});

export const reduceWantsNumbers = defineJob({
  map: (_offset, line) => [[line, '1']],
  // @ts-expect-error -- The map emits strings.
  reduce: sum,
});

export const reduceAboveWantsNumbers = defineJob({
  // @ts-expect-error -- The map emits strings.
  reduce: (word: string, counts: Iterable<number>) => [[word, Math.max(...counts)]],
  map: (_offset, line) => [[line, '1']],
});

export const reduceForgetsAShape = defineJob({
  *map(_offset, line) {
    yield [line, 1];
    yield [line, [line]];
  },
  // @ts-expect-error -- Some values are arrays.
  reduce: sum,
});

export const wrongTag = defineJob({
  *map(offset, line) {
    yield [line, { tag: 'user', name: line }];
    yield [line, { tag: 'order', amount: offset }];
  },
  // @ts-expect-error -- No value has this tag.
  combine: (line) => [[line, { tag: 'usr', name: line }]],
  *reduce(line, values) {
    for (const value of values) {
      // @ts-expect-error -- No value has this tag.
      if (value.tag === 'usr') continue;
      // @ts-expect-error -- A user has no amount.
      yield [line, value.amount.toFixed()];
    }
  },
});

export const combinerChangesTheValue = defineJob({
  map: (_offset, line) => [[line, 1]],
  // @ts-expect-error -- A combiner emits what the map does.
  combine: (line, counts) => [[line, [...counts]]],
});

export const combinerDropsAField = defineJob({
  map: (offset, line) => [[line, { sum: offset, count: 1 }]],
  // @ts-expect-error -- The count is missing.
  combine: (line) => [[line, { sum: 0 }]],
});

export const combinerChangesTheKey = defineJob({
  map: (_offset, line) => [[line, 1]],
  // @ts-expect-error -- The keys are strings.
  combine: (line) => [[line.length, 1]],
});

export const cleanupEmitsAnotherType = defineJob({
  map: (_offset, line) => [[line, 1]],
  reduce: (line, counts) => [[line, Math.max(...counts)]],
  // @ts-expect-error -- The reduce above takes numbers.
  cleanupMap: ({ attempt }) => [[attempt, 'done']],
});

export const wrongCodecs = defineJob({
  map: (_offset, line) => [[line, 1]],
  reduce: (line, counts) => [[line, Math.max(...counts)]],
  codecs: {
    // @ts-expect-error -- The keys are strings.
    mapOutputKey: writables.int,
    // @ts-expect-error -- The values are numbers.
    outputValue: writables.text,
  },
});

export const sortReturnsABoolean = defineJob({
  map: (offset) => [[offset, null]],
  // @ts-expect-error -- It must return a number.
  sort: (a, b) => a < b,
});

export const inputsOfTwoTypes = defineJob({
  inputs: {
    // @ts-expect-error -- A line is a string.
    counts: defineInput({ map: (_offset, line) => [[line, Math.abs(line)]] }),
    names: defineInput({ map: (_offset, line) => [[line, line]] }),
  },
  // @ts-expect-error -- One input emits strings.
  reduce: sum,
});

export const misspeltColumn = defineJob({
  input: tsvInput.with({ columns: ['city', 'amount'] }).with({ skipRows: 1 }),
  // @ts-expect-error -- A row has just the columns that were asked for.
  map: (_offset, row) => [[row.city.trim(), row.amonut]],
});

export const fieldsAreStrings = defineJob({
  input: csvInput.with({ columns: ['city', 'amount'], separator: ';' }),
  map: (_offset, row) => [[row.city, row.amount]],
  // @ts-expect-error -- The amount was never turned into a number.
  reduce: sum,
});

// @ts-expect-error -- Rows that are arrays have no named columns.
export const arrays = csvRowsInput.with({ columns: ['city'] });

export const combinerSwapsATuple = defineJob({
  map: (offset, line) => [[line, [line, offset]]],
  // @ts-expect-error -- The text comes first.
  combine: (line) => [[line, [0, line]]],
});
