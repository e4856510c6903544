// Jobs as students write them from the manual. Each must pass strict tsc with its types inferred.
import {
  csvInput,
  csvOutput,
  defineInput,
  defineJob,
  hashPartition,
  jsonLinesInput,
  jsonLinesOutput,
  keyValueTextInput,
  named,
  rangeInput,
  writables,
  type Pairs,
} from 'howdah';
import { typeOf } from './type-of.js';

function* sum(word: string, counts: Iterable<number>) {
  let total = 0;
  for (const count of counts) total += count;
  yield [word, total] as const;
}

export const wordCount = defineJob({
  *map(offset, line) {
    typeOf([offset, line] as const).is<readonly [number, string]>(true);
    for (const word of line.split(' ')) yield [word, 1];
  },
  combine: sum,
  reduce: sum,
});

export const inlineCombiner = defineJob({
  *map(_offset, line) {
    yield [line, { sum: line.length, count: 1 }];
  },
  *combine(key, parts) {
    const total = { sum: 0, count: 0 };
    for (const { sum, count } of parts) {
      total.sum += sum;
      total.count += count;
    }
    yield [key, total];
  },
  *reduce(key, parts) {
    typeOf(key).is<string>(true);
    for (const { sum, count } of parts) yield [key, sum / count];
  },
});

export const arrows = defineJob({
  map: (_offset, line) => line.split(' ').map((word) => [word, 1]),
  reduce(word, counts) {
    typeOf(counts).is<Iterable<number>>(true);
    return [[word, [...counts].length]];
  },
});

export const arrayOrNothing = defineJob({
  map(_offset, line) {
    if (line === '') return [];
    return [[line, line.length]];
  },
  reduce: (line, lengths) => [[line.trim(), Math.max(...lengths)]],
});

export const asynchronous = defineJob({
  async *map(_offset, line) {
    yield [await Promise.resolve(line), 1];
  },
  async reduce(line, counts) {
    return [[await Promise.resolve(line.trim()), Math.max(...counts)]];
  },
});

export const promisedArray = defineJob({
  map: async (_offset, line) => [[await Promise.resolve(line), 1]],
  reduce: (line, counts) => [[line.trim(), Math.max(...counts)]],
});

const seen = new Map<string, number>();
export const combinesInTheMap = defineJob({
  setupMap() {
    seen.clear();
  },
  map(_offset, line) {
    for (const word of line.split(' ')) seen.set(word, (seen.get(word) ?? 0) + 1);
    return [];
  },
  *cleanupMap() {
    for (const [word, count] of seen) yield [word, count];
  },
  *reduce(word, counts) {
    typeOf(counts).is<Iterable<number>>(true);
    yield [word.trim(), Math.max(...counts)];
  },
});

export const cleanupReturnsAMap = defineJob({
  // eslint-disable-next-line require-yield -- It emits nothing until the cleanup.
  *map(_offset, line) {
    seen.set(line, 1);
  },
  cleanupMap: () => seen,
  reduce: (word, counts) => [[word.trim(), Math.max(...counts)]],
});

export const namedOutputs = defineJob({
  *map(offset, line) {
    if (line === '') yield named('empty', offset, null);
    else yield [line, 1];
  },
  *reduce(line, counts) {
    typeOf(counts).is<Iterable<number>>(true);
    yield named('all', line, [...counts]);
    yield [line.trim(), 1];
  },
  outputs: { all: jsonLinesOutput },
});

export const chain = [
  wordCount,
  defineJob({
    map: (word: string, count: number) => [[count, word]],
    sort: (a, b) => b - a,
    reducers: 1,
  }),
];

export const csv = defineJob({
  input: csvInput.with({ columns: ['city', 'amount'] }),
  map: (_offset, { city, amount }) => [[city, Number(amount)]],
  *reduce(city, amounts) {
    yield [{ city }, { total: [...amounts].reduce((total, amount) => total + amount) }];
  },
  output: csvOutput,
});

export const inputBelowMap = defineJob({
  map: (key, value) => [[key.trim(), value.length]],
  reduce: (key, lengths) => [[key.trim(), Math.max(...lengths)]],
  input: keyValueTextInput,
});

export const jsonLines = defineJob({
  input: jsonLinesInput,
  map: (_offset, click: { user: string; ms: number }) => [[click.user, click.ms]],
  reduce: (user, times) => [[user.trim(), Math.max(...times)]],
});

export const fromConf = (conf: Readonly<Record<string, string>>) =>
  defineJob({
    input: rangeInput(Number(conf['rows']), 2),
    map: (row) => [[row % 2 === 0, row]],
    reduce: (isEven, rows) => [[isEven ? 'even' : 'odd', Math.max(...rows)]],
  });

export const secondarySort = defineJob({
  *map(offset, line) {
    yield [[line, -offset], line.length];
  },
  partition: ([first], reducers) => hashPartition(first, reducers),
  group: ([a], [b]) => a.localeCompare(b),
  reduce: ([first, offset], [latest]) => [[first.trim(), -offset + (latest ?? 0)]],
});

export const objectKeys = defineJob({
  map: (offset, line) => [[{ line, offset }, null]],
  sort: (a, b) => a.offset - b.offset,
  reduce: ({ line }) => [[line.trim(), null]],
});

export const withCodecs = defineJob({
  map: (_offset, line) => [[line.length, line]],
  reduce: (length, [line = '']) => [[line, length / 80]],
  codecs: { mapOutputKey: writables.int, outputValue: writables.double },
});

export const pageRankAsObjects = defineJob({
  *map(_offset, line) {
    const [page = '', ...links] = line.split(' ');
    yield [page, { links }];
    for (const link of links) yield [link, { share: 1 / links.length }];
  },
  *reduce(page, values) {
    let rank = 0;
    let links: readonly string[] = [];
    for (const value of values) {
      if ('links' in value) links = value.links;
      else rank += value.share;
    }
    yield [page, { rank, links }];
  },
});

export const pageRankAsNumberOrArray = defineJob({
  *map(_offset, line) {
    const [page = '', ...links] = line.split(' ');
    yield [page, links];
    for (const link of links) yield [link, 1 / links.length];
  },
  *reduce(page, values) {
    let rank = 0;
    let links: string[] = [];
    for (const value of values) {
      if (typeof value === 'number') rank += value;
      else links = value;
    }
    yield [page, { rank, links }];
  },
});

export const taggedTuples = defineJob({
  *map(_offset, line) {
    const [kind, id = '', rest = ''] = line.split(',');
    if (kind === 'U') yield [id, ['user', rest]];
    else yield [id, ['order', Number(rest)]];
  },
  *reduce(id, values) {
    for (const [tag, value] of values)
      yield [id, tag === 'user' ? value.toUpperCase() : value.toFixed(2)];
  },
});

export const taggedObjects = defineJob({
  *map(_offset, line) {
    const [kind, id = '', rest = ''] = line.split(',');
    if (kind === 'U') yield [id, { tag: 'user', name: rest }];
    else yield [id, { tag: 'order', amount: Number(rest) }];
  },
  *reduce(id, values) {
    for (const value of values)
      yield [id, value.tag === 'user' ? value.name.toUpperCase() : value.amount.toFixed(2)];
  },
});

export const twoShapesInAnArray = defineJob({
  map: (_offset, line) => [
    [line, ['length', line.length]],
    [line, ['text', line]],
  ],
  reduce: (line, values) =>
    [...values].map(([tag, value]) => [line, tag === 'text' ? value.trim() : value.toFixed()]),
});

export const reduceEmitsTwoShapes = defineJob({
  map: (_offset, line) => [[line, 1]],
  *reduce(line, counts) {
    yield [line, [...counts].length];
    yield [0, 'done'];
  },
});

export const severalInputs = defineJob({
  inputs: {
    users: defineInput({
      input: csvInput.with({ columns: ['id', 'name'] }),
      map: (_offset, { id, name }) => [[id, { tag: 'user', name }]],
    }),
    orders: defineInput({
      input: csvInput.with({ columns: ['user', 'amount'] }),
      map: (_offset, { user, amount }) => [[user, { tag: 'order', amount: Number(amount) }]],
    }),
  },
  *reduce(id, values) {
    typeOf(id).is<string>(true);
    for (const value of values)
      yield [id, value.tag === 'user' ? value.name.toUpperCase() : value.amount.toFixed(2)];
  },
});

export const severalPlainInputs = defineJob({
  inputs: {
    names: defineInput({ map: (_offset, line) => [[line, line]] }),
    lengths: defineInput({ map: (_offset, line) => [[line, line.length]] }),
  },
  *reduce(line, values) {
    typeOf(values).is<Iterable<string | number>>(true);
    yield [line, [...values]];
  },
});

export const namedReduceAboveMap = defineJob({
  reduce: sum,
  map: (_offset, line) => [[line, 1]],
});

export const reduceAboveMapNeedsNoTypes = defineJob({
  reduce: (word, counts) => [[word, [...counts].length]],
  map: (_offset, line) => [[line, 1]],
});

// The one case that needs an annotation.
export const reduceAboveMap = defineJob({
  *reduce(word: string, counts: Iterable<number>) {
    yield [word.trim(), Math.max(...counts)];
  },
  *map(_offset, line) {
    yield [line, 1];
  },
});

export const numbersAsTags = defineJob({
  *map(offset, line) {
    yield [line, [0, line] as const];
    yield [line, [1, offset] as const];
  },
  *reduce(line, values) {
    for (const [tag, value] of values) yield [line, tag === 0 ? value.trim() : value.toFixed()];
  },
});

export const chosenTypes = defineJob({
  *map(offset, line): Pairs<string, number[]> {
    yield [line, [offset, 1]];
  },
  *reduce(line, lists) {
    typeOf(lists).is<Iterable<number[]>>(true);
    yield [line.trim(), [...lists].flat()];
  },
});

export const reduceAboveInputs = defineJob({
  reduce: (line, counts) => [[line.trim(), Math.max(...counts)]],
  inputs: { lines: defineInput({ map: (_offset, line) => [[line, 1]] }) },
});
