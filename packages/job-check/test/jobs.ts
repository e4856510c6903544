/* Jobs with the faults that learners make, and correct ones that look like them. */

export const READINGS = 'oslo 1\nlima 20\noslo 7\noslo 4\nlima 26\nrome 15\noslo 1\nlima 17\n';
export const PRICES = Array.from(
  { length: 400 },
  (_, i) => `k${i % 100} ${((((i * 7919) % 1009) - 300) / 100).toFixed(2)}\n`,
).join('');

const HELPERS = `
const parse = (_, line) => [[line.split(' ')[0], Number(line.split(' ')[1])]];
const total = (values) => [...values].reduce((a, b) => a + b);
const sum = (key, values) => [[key, total(values)]];
const mean = (key, [...values]) => [[key, total(values) / values.length]];
const byBoth = (_, line) => parse(_, line).map((pair) => [pair, pair[1]]);
let seen = 0;
`;

/** A job file whose default export is `job`. */
export const source = (job) => `${HELPERS}export default ${job};`;

const grouped = `map: byBoth, group: ([a], [b]) => Number(a !== b), reduce: ([key], values) => sum(key, values)`;

/** Each with the check that it fails, words of the cause, and the size of its smallest example. */
export const faulty = {
  'a combiner that averages': [
    `{ map: parse, combine: mean, reduce: mean }`,
    'combiner',
    /average of averages/,
    3,
  ],
  'a combiner that counts': [
    `{ map: parse, combine: (k, v) => [[k, [...v].length]], reduce: (k, v) => [[k, [...v].length]] }`,
    'combiner',
    /changes the result/,
    2,
  ],
  'a combiner that is right only once': [
    `{ map: parse, combine: (k, v) => [[k, [total(v)]]], reduce: (k, v) => [[k, total([...v].map((x) => x[0] ?? x))]] }`,
    'combiner',
    /changes the result/,
    1,
  ],
  'a reduce that needs the combiner': [
    `{ map: parse, combine: (k, v) => [[k, [...v]]], reduce: (k, v) => [[k, [...v].flatMap((x) => [...x]).length]] }`,
    'combiner',
    /unless the combiner runs/,
    1,
  ],
  'a reduce that takes the first value': [
    `{ map: parse, reduce: (k, [v]) => [[k, v]] }`,
    'value-order',
    /order of a key's values/,
    2,
  ],
  'a reduce that takes equal values for neighbours': [
    `{ map: parse, reduce: (k, v) => [[k, [...v].filter((x, i, all) => x !== all[i - 1]).length]] }`,
    'value-order',
    /order of a key's values/,
    3,
  ],
  'a map that numbers its records': [
    `{ map: (_, line) => [[++seen, line]] }`,
    'splits',
    /keeps state/,
    2,
  ],
  'a map that is random': [
    `{ map: (_, line) => [[line, Math.random()]] }`,
    'retries',
    /map is not repeatable/,
    1,
  ],
  'a map that reads the time': [
    `{ map: (_, line) => [[new Date().getHours(), 1]], reduce: sum }`,
    'retries',
    /map is not repeatable/,
    1,
  ],
  'a partitioner that differs by attempt': [
    `{ map: parse, partition: (_, n, { attempt }) => attempt.at(-1) % n }`,
    'retries',
    /partitioner is not repeatable/,
    1,
  ],
  'a group with no partitioner': [
    `{ ${grouped} }`,
    'grouping',
    /default partitioner.* does not agree with the grouping/,
    2,
  ],
  'a partitioner that does not agree with the group': [
    `{ ${grouped}, partition: ([, x], n) => x % n, reducers: 2 }`,
    'grouping',
    /The partitioner does not agree with the grouping/,
    2,
  ],
  'a total that is never reset': [
    `{ map: parse, reduce: (k, v) => [[k, (seen += total(v))]] }`,
    'reducers',
    /number of reducers/,
    2,
  ],
  'a total that is never reset, among several reducers': [
    `{ map: parse, reduce: (k, v) => [[k, (seen += total(v))]], reducers: 2 }`,
    'reducers',
    /number of reducers/,
    2,
  ],
  'a top one among three reducers': [
    `{ map: parse, reduce: (k, v) => ((seen = Math.max(seen, total(v))), []), cleanupReduce: () => (seen ? [['top', seen]] : []), reducers: 3 }`,
    'reducers',
    /number of reducers/,
    2,
  ],
  'a map that drops repeats through globalThis': [
    `{ map: (_, line) => (globalThis[line] ? [] : [[line, (globalThis[line] = 1)]]) }`,
    'retries',
    /keeps state in its process/,
    2,
  ],
  'a partitioner that takes turns': [
    `{ map: parse, partition: (_, n) => seen++ % n, reduce: sum, reducers: 2 }`,
    'partitioner',
    /partitioner keeps state.*"oslo" to reducer 0 and to reducer 1/,
    2,
  ],
  'a comparator that returns a boolean': [
    `{ map: parse, reduce: (k, v) => [[k, [...v].sort((a, b) => a < b)[0]]] }`,
    'comparators',
    /comparator given to an array's sort/,
    2,
  ],
  'a fault in the second job of a chain': [
    `[{ map: parse }, { combine: mean, reduce: mean }]`,
    'combiner',
    /^In job 2 of 2: The combiner/,
    4,
  ],
};
