// Jobs whose types a more exact inference could make too narrow.
import {
  csvInput,
  defineInput,
  defineJob,
  jsonLinesInput,
  keyValueTextInput,
  writables,
  type AnyJob,
  type Chain,
  type JobDefinition,
  type JobInput,
  type MapRunner,
  type Pair,
  type ReduceRunner,
} from 'howdah';
import { typeOf } from './type-of.js';

declare function sum(word: string, counts: Iterable<number>): Iterable<Pair<string, number>>;
declare function count(key: unknown, values: Iterable<unknown>): Iterable<Pair<string, number>>;
declare function first<K, V>(key: K, values: Iterable<V>): Iterable<Pair<K, V>>;

export const empty = defineJob({});

export const constants = defineJob({
  map: () => [['all', 1] as const],
  combine: (key, counts) => [[key, Math.max(...counts)]],
  reduce: (key, counts) => [[key, [...counts].reduce((a, b) => a + b)]],
});

export const constantText = defineJob({
  map: (offset) => [[offset, '*']],
  reduce: (offset, stars) => [[offset, [...stars].reduce((a, b) => a + b)]],
});

export const listsOfOne = defineJob({
  map: (offset, line) => [[line, [offset]]],
  combine: (line, lists) => [[line, [...lists].flat()]],
  reduce: (line, lists) => [[line, [...lists].reduce((a, b) => a.concat(b))]],
});

export const vectors = defineJob({
  map: (offset, line) => [[line, [offset, line.length, 1]]],
  *combine(line, vectors) {
    let total = [0, 0, 0];
    for (const vector of vectors) total = total.map((x, i) => x + (vector[i] ?? 0));
    yield [line, total];
  },
});

export const constantFields = defineJob({
  map: (_offset, line) => [[line, { text: '', isFirst: true, count: 1 }]],
  combine: (line, values) => [[line, { text: line, isFirst: false, count: [...values].length }]],
});

export const noMap = defineJob({
  input: keyValueTextInput,
  reduce: (key, values) => [[key.trim(), [...values].join()]],
});

export const noMapInAChain = defineJob({ reduce: sum, sort: (a, b) => a.localeCompare(b) });

export const reduceTakesAnything = defineJob({
  map: (offset, line) => [[[line, offset] as const, 1]],
  group: ([a], [b]) => a.localeCompare(b),
  reduce: count,
});

export const genericReduce = defineJob({
  map: (_offset, line) => [[line, 1]],
  combine: first,
  reduce: first,
});

export const cleanupBelowReduce = defineJob({
  map: (_offset, line) => [[line, 1]],
  reduce: (line, counts) => [[line.trim(), Math.max(...counts)]],
  cleanupMap: ({ attempt }) => [[attempt, 0]],
  async cleanupReduce() {},
});

export const cleanupsEmitNothing = defineJob({
  map: (_offset, line) => [[line, 1]],
  cleanupMap() {},
  reduce: sum,
  cleanupReduce: () => [['end', 0]],
});

export const codecsAboveMap = defineJob({
  codecs: {
    mapOutputKey: writables.text,
    mapOutputValue: writables.int,
    outputValue: writables.double,
  },
  map: (_offset, line) => [[line, 1]],
  reduce: (line, counts) => [[line, Math.max(...counts)]],
});

export const untypedJson = defineJob({
  input: jsonLinesInput,
  map: (_offset, click) => [[click.user, click.ms]],
  reduce: (user, times) => [[user.trim(), Math.max(...times)]],
});

export const plainInputs = defineJob({
  inputs: {
    users: { input: csvInput, map: (_offset, user) => [[user.id, user]] },
    clicks: { input: jsonLinesInput, map: (_offset, click) => [[click.user, click]] },
  },
  reduce: (id, records) => [[id, [...records]]],
});

export const inputsWithNoMap = defineJob({
  inputs: { left: { input: keyValueTextInput }, right: { input: keyValueTextInput } },
  reduce: sum,
});

type Side = 'left' | 'right';
export const tagged = (side: Side): JobInput<string, string, readonly [string, Side], Side> =>
  defineInput({ input: keyValueTextInput, map: (id) => [[[id, side], side]] });

export const declared: JobDefinition<number, string, string, number> = defineJob({
  map: (_offset, line) => [[line, 1]],
  reduce: sum,
});

export const anyJob = (): AnyJob => defineJob({ map: (_offset, line) => [[line, 1]], reduce: sum });
export const chain: Chain = [constants, defineJob({ map: (key, value) => [[value, key]] })];

declare const mapRunner: MapRunner<number, string, string, number>;
declare const reduceRunner: ReduceRunner<string, number, string, number>;
export const runners = defineJob({ map: mapRunner, combine: reduceRunner, reduce: reduceRunner });
typeOf(runners).is<JobDefinition<number, string, string, number, string, number>>(true);

export const inlineRunner = defineJob({
  map: {
    async *run(batches) {
      for await (const batch of batches) yield [[batch.value(0), batch.length]];
    },
  },
  reduce: (line, lengths) => [[line.trim(), Math.max(...lengths)]],
});

export const genericJob = <K>(keyOf: (line: string) => K) =>
  defineJob({
    map: (_offset, line) => [[keyOf(line), 1]],
    reduce: (key, counts) => [[key, Math.max(...counts)]],
  });

export const literalBranches = defineJob({
  map(offset, line) {
    if (line === '') return [[line, { kind: 'empty', offset }]];
    return [[line, { kind: 'text', offset }]];
  },
  cleanupMap: () => [['', { kind: 'end', offset: 0 }]],
  *combine(line, values) {
    for (const value of values) yield [line, value];
  },
});

export const nullOrNumber = defineJob({
  map: (offset, line) => [[line, line === '' ? null : offset]],
  combine: (line, values) => [[line, [...values][0] ?? null]],
});

export const entries = defineJob({
  map: (_offset, line) => Object.entries({ length: line.length }),
  reduce: (name, lengths) => new Map([[name.trim(), Math.max(...lengths)]]),
});

export const delegates = defineJob({
  *map(_offset, line) {
    yield* sum(line, [1]);
    yield ['lines', 1];
  },
  reduce: sum,
});

export const stripes = defineJob({
  map: (_offset, line) => [[line, { [line]: 1 }]],
  *combine(word, stripes) {
    const total: Record<string, number> = {};
    for (const stripe of stripes) Object.assign(total, stripe);
    yield [word, total];
  },
});

export const parsesJson = defineJob({
  map: (_offset, line) => JSON.parse(line),
  reduce: (key, values) => [[key, [...values].length]],
});

export const shortensAKey = defineJob({
  map: (_offset, line) => [[[line, line], 1]],
  reduce: (words, counts) => [[words.join(' '), Math.max(...counts)]],
});

export const flagThatChanges = defineJob({
  map: (_offset, line) => [[line, { repeated: false, count: 1 }]],
  reduce: (line, values) => [
    [line, [...values].reduce((a, b) => ({ repeated: true, count: a.count + b.count }))],
  ],
});

export const constantFromTheCombiner = defineJob({
  map: (_offset, line) => [[line, { from: 'map', count: 1 }]],
  combine: (line, values) => [[line, { from: 'combine', count: Math.min(1, [...values].length) }]],
  reduce: (line, values) => [[line, [...values].some(({ from }) => from === 'combine')]],
});

export const annotatedTags = defineJob({
  map: (_offset, line) => [[line, { from: 'map' }]],
  reduce: (line, values: Iterable<{ from: 'map' | 'combine' }>) => [[line, [...values].length]],
});

export const tupleAsAList = defineJob({
  map: (offset, line) => [[line, [offset, line.length]]],
  reduce: (line, points: Iterable<number[]>) => [
    [line, [...points].reduce((a, b) => a.map((x, axis) => x + (b[axis] ?? 0)))],
  ],
});

export const constantsAsText = defineJob({
  map: (_offset, line) => [[line, { size: line.length > 3 ? 'long' : 'short' }]],
  reduce: (line, values: Iterable<{ size: string }>) => [
    [line, [...values].reduce((a, b) => ({ size: a.size + b.size }))],
  ],
});
