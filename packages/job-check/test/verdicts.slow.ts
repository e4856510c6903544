/* Jobs as students write them, each with all that the checks say of it. */
import { describe, expect, test } from 'vitest';
import { READINGS, source } from './jobs.js';
import { check } from './support.js';

const LEDGER = 'a 1000000000000000.5\na 37.26\na -1000000000000000.5\na 12.01\n';
const TENTHS = 'a 0.1\na 0.2\na 0.3\n';

/** The verdict is `check status`, for each check that complains. */
function verdictsOf(cases) {
  test.each(cases)('%s', async (_, job, verdict, cause, options) => {
    const found = await check(job, options);
    const complaints = found.complaints.map((id) => `${id} ${found[id].status}`);
    const causes = found.complaints.map((id) => found[id].cause).join('\n');
    expect(complaints.join(', ') || 'sound', causes).toBe(verdict);
    if (cause) expect(causes).toMatch(cause);
  });
}

const withTop = (top, job) => `${top}\n${source(job)}`;
const on = (text) => ({ files: { in: text } });

describe('state outside the job', () => {
  const distinct = (top) =>
    withTop(
      top,
      `{ map: (_, l) => (known.has(l) ? [] : (known.add(l), [[l[0], 1]])), reduce: sum }`,
    );
  const IN_PROCESS = /keeps state in its process/;
  const library = { 'node_modules/known/index.js': 'exports.known = new Set();' };
  const REQUIRE = `import { createRequire } from 'node:module'; const load = createRequire(import.meta.url);`;
  verdictsOf([
    ...['globalThis', 'Array.prototype', 'Math', 'process', 'Buffer'].map((holder) => [
      `on ${holder}`,
      distinct(`const known = (${holder}.__known ??= new Set());`),
      'retries failed',
      IN_PROCESS,
    ]),
    [
      'in a property that cannot be removed',
      distinct(`const name = Symbol.for('known');
        if (!String.prototype[name]) Object.defineProperty(String.prototype, name, { value: new Set() });
        const known = ''[name];`),
      'retries failed',
      IN_PROCESS,
    ],
    [
      'in process.env',
      distinct(
        `const known = { has: (l) => 'KNOWN' + l in process.env, add: (l) => (process.env['KNOWN' + l] = '1') };`,
      ),
      'retries failed',
      IN_PROCESS,
    ],
    [
      'in temporary files',
      distinct(`import fs from 'node:fs'; import os from 'node:os';
        const known = { has: (l) => fs.existsSync(os.tmpdir() + '/' + l), add: (l) => fs.writeFileSync(os.tmpdir() + '/' + l, '') };`),
      'retries failed',
      /temporary file/,
    ],
    [
      'in an imported package',
      distinct(`import { known } from 'known';`),
      'splits failed',
      /keeps state/,
      { files: library },
    ],
    [
      'in a required package',
      distinct(`${REQUIRE} const { known } = load('known');`),
      'retries failed',
      IN_PROCESS,
      { files: library },
    ],
    [
      'in files beside the job',
      distinct(`import fs from 'node:fs'; const path = (l) => import.meta.dirname + '/' + l;
        const known = { has: (l) => fs.existsSync(path(l)), add: (l) => fs.writeFileSync(path(l), '') };`),
      'retries failed',
      /leaves something behind/,
    ],
    [
      'a total that the map passes to the reduce',
      `{ map: (o, l) => ((globalThis.lines = (globalThis.lines ?? 0) + 1), parse(o, l)), reduce: (k, v) => [[k, total(v) / (globalThis.lines ?? 1)]] }`,
      'retries failed',
      IN_PROCESS,
    ],
    ...[
      ['', 'retries failed'],
      [`conf: { 'mapred.job.reuse.jvm.num.tasks': '1' },`, 'sound'],
    ].map(([conf, verdict]) => [
      `sums on globalThis that are never cleared ${conf}`,
      withTop(
        'const sums = (globalThis.sums ??= []);',
        `{ ${conf} map: (o, l) => (sums.push(...parse(o, l)), []), cleanupMap: () => sums, reduce: sum }`,
      ),
      verdict,
    ]),
    [
      'the parity of process.pid',
      `{ map: (_, l) => [[l, process.pid % 2]] }`,
      'retries failed',
      /map is not repeatable/,
    ],
    ['process.ppid', `{ map: (_, l) => [[l, process.ppid]] }`, 'retries failed', /not repeatable/],
    [
      "the host's name",
      withTop(
        `import { hostname } from 'node:os';`,
        `{ map: parse, reduce: (k) => [[k, hostname()]] }`,
      ),
      'retries failed',
      /reduce is not repeatable/,
    ],
    [
      'a cache on globalThis',
      `{ map: (o, l) => ((globalThis.cache ??= {})[l] ??= parse(o, l)), reduce: sum }`,
      'sound',
    ],
    [
      "helpers on prototypes, instanceof, Node's modules and a side file",
      `import fs from 'node:fs'; import assert from 'node:assert'; import { tmpdir } from 'node:os';
      if (!('last' in [])) Object.defineProperty(Array.prototype, 'last', { get() { return this.at(-1); } });
      globalThis.byCity = (a, b) => a.last.localeCompare(b.last);
      let side;
      export default {
        async setupMap(context) {
          side = await fs.promises.readFile(context.cachedFile('side'));
          assert(side instanceof Uint8Array && side instanceof Buffer);
          assert(await fs.promises.stat('none').catch((error) => error instanceof Error));
          fs.writeFileSync(tmpdir() + '/' + process.pid, '');
          process.kill(process.pid, 0);
        },
        map: (_, line) => [[[line.split(' ')[0]], { side }]],
        sort: (a, b) => byCity(a, b),
        reduce(key, [...values]) {
          assert(key instanceof Array && values.last instanceof Object && values.last.side instanceof Uint8Array);
          return [[key.last, values.length]];
        },
      };`,
      'sound',
      undefined,
      { cached: ['side'], files: { side: 'x' } },
    ],
  ]);

  test('the checks leave their own process as it was', async () => {
    const before = [process.pid, Date, Object.defineProperty, process.env.TMPDIR];
    await check(withTop(`globalThis.left = process.env.LEFT = '1';`, `{ map: parse }`));
    expect([process.pid, Date, Object.defineProperty, process.env.TMPDIR]).toEqual(before);
    expect([globalThis.left, process.env.LEFT]).toEqual([undefined, undefined]);
  });
});

describe('a result over several keys', () => {
  const TOP = `import { hashPartition } from 'howdah';
    const top = (parts) => { const all = []; return { reduce: (k, v) => (all.push(...sum(k, v)), []),
      cleanupReduce: () => all.sort((a, b) => b[1] - a[1]).slice(0, 1), ...parts }; };`;
  const top = (parts) => withTop(TOP, `top({ map: parse, ${parts} })`);
  const BY_LETTER = `partition: (k, n) => Number(k > 'm') % n`;
  const CHANGES = /depends on the number of reducers/;
  verdictsOf([
    ['with one reducer', top('reducers: 1'), 'reducers warning', /meant for 1 reducer/],
    [
      'with --reducers 1',
      top(''),
      'reducers warning',
      CHANGES,
      { conf: { 'mapred.reduce.tasks': '1' } },
    ],
    ['with no number', top(''), 'reducers failed', CHANGES],
    ['with three', top('reducers: 3'), 'reducers failed', CHANGES],
    [
      'with a total order',
      top(`reducers: 3, partition: 'total-order'`),
      'reducers failed',
      CHANGES,
    ],
    [
      'with a hash of its own',
      top('reducers: 3, partition: (k, n) => hashPartition(k, n)'),
      'reducers failed',
      CHANGES,
    ],
    [
      'for each half of the alphabet',
      top(`reducers: 2, ${BY_LETTER}`),
      'reducers warning',
      /each partition/,
    ],
    [
      'with fixed partitions',
      top(`reducers: 2, partition: (k) => Number(k > 'm')`),
      'reducers warning',
      /fails with another/,
    ],
    [
      'by mistake, in a secondary sort',
      withTop(
        TOP,
        `{ map: byBoth, reducers: 2, partition: ([k], n) => hashPartition(k, n), group: ([a], [b]) => Number(a !== b),
        reduce: ([k], v) => [[k, (seen += total(v))]] }`,
      ),
      'reducers failed',
      CHANGES,
    ],
    [
      'in a chain that merges',
      withTop(TOP, `[top({ map: parse, reducers: 3 }), top({ reducers: 1 })]`),
      'sound',
    ],
    [
      'in a chain that does not merge',
      withTop(TOP, `[{ map: parse, reduce: sum }, top({ reducers: 3 })]`),
      'reducers failed',
      /^In job 2 of 2/,
    ],
    [
      'on purpose in one job of a chain, and by mistake in the next',
      withTop(
        TOP,
        `[top({ map: parse, reducers: 2, ${BY_LETTER} }), { reduce: (k) => [[k, ++seen]], reducers: 2 }]`,
      ),
      'reducers failed',
      /^In job 2 of 2/,
    ],
  ]);
});

describe('a sum of fractions', () => {
  const LAST_DIGITS = /last digits/;
  const CANCELS = /large values cancel/;
  const SUM = `{ map: parse, reduce: sum }`;
  const COMBINED = `{ map: parse, combine: sum, reduce: sum }`;
  const SORTED = `(k, v) => sum(k, [...v].sort((a, b) => a - b))`;
  verdictsOf([
    ['printed whole', SUM, 'value-order warning', LAST_DIGITS, on(TENTHS)],
    ['with a combiner', COMBINED, 'value-order warning', LAST_DIGITS, on(TENTHS)],
    ['that cancels', SUM, 'value-order failed', CANCELS, on(LEDGER)],
    ['that cancels, with a combiner', COMBINED, 'value-order failed', CANCELS, on(LEDGER)],
    [
      'that cancels, in cents',
      `{ map: parse, reduce: (k, v) => [[k, total(v).toFixed(2)]] }`,
      'value-order failed',
      CANCELS,
      on(LEDGER),
    ],
    [
      'of whole numbers that cancel',
      SUM,
      'value-order failed',
      CANCELS,
      on('a 1e16\na 1\na -1e16\n'),
    ],
    ['added in sorted order', `{ map: parse, reduce: ${SORTED} }`, 'sound', undefined, on(TENTHS)],
    [
      'added in sorted order, but combined',
      `{ map: parse, combine: ${SORTED}, reduce: ${SORTED} }`,
      'combiner warning',
      LAST_DIGITS,
      on('a 0.3\na 0.2\na 0.1\n'),
    ],
    [
      'added in the map',
      `{ map: (o, l) => ((seen += parse(o, l)[0][1]), []), cleanupMap: () => [['a', seen]], reduce: ${SORTED} }`,
      'splits warning',
      LAST_DIGITS,
      on('a 0.3\na 0.2\na 0.1\n'),
    ],
    [
      'printed short',
      `{ map: parse, combine: sum, reduce: (k, v) => [[k, total(v).toFixed(2)]] }`,
      'sound',
      undefined,
      on(TENTHS),
    ],
    [
      'that hides no other fault',
      `{ map: parse, combine: mean, reduce: mean }`,
      'value-order warning, combiner failed',
      /average of averages/,
      on(TENTHS),
    ],
  ]);
});

describe('a chain with a random salt', () => {
  const SALT = `const salt = () => Math.floor(Math.random() * 4);
    const salted = (o, l) => parse(o, l).map(([k, x]) => [[k, salt()], x]);
    const unsalted = ([k], x) => [[k, x]];`;
  const chain = (jobs) => withTop(SALT, `[${jobs}]`);
  const MANY = on(READINGS.repeat(4));
  verdictsOf([
    [
      'that is removed',
      chain(`{ map: salted, reduce: sum, reducers: 3 }, { map: unsalted, reduce: sum }`),
      'sound',
    ],
    [
      'as its partitioner',
      chain(
        `{ map: parse, partition: (_, n) => salt() % n, reduce: sum, reducers: 3 }, { reduce: sum }`,
      ),
      'sound',
    ],
    [
      'in a join',
      chain(`{ map: (o, l) => (o === 0 ? [0, 1, 2, 3].map((s) => [['oslo', s], 'NO']) : salted(o, l)), reducers: 2,
        reduce: (_, [...v]) => v.filter((x) => x !== 'NO').map((x) => [v.includes('NO') ? 'NO' : '?', x]) }, { reduce: sum }`),
      'sound',
    ],
    [
      'under a mean of means',
      chain(`{ map: salted, reduce: mean }, { map: unsalted, reduce: mean }`),
      'retries failed',
      /^In job 1 of 2: The map is not repeatable.*final output changes/,
      MANY,
    ],
    [
      'that is removed, before a random sample',
      chain(
        `{ map: salted, reduce: sum }, { map: unsalted, reduce: sum }, { map: (k, x) => (salt() < 2 ? [[k, x]] : []) }`,
      ),
      'retries failed',
      /^In job 3 of 3: The map is not repeatable/,
    ],
  ]);
});

describe('past the sample', () => {
  const NUMBERS = Array.from({ length: 60 }, (_, i) => `a ${i}\n`).join('');
  const past = { ...on(NUMBERS), maxRecords: 4 };
  const buffered = (atLimit) =>
    `{ map: (o, l) => (++seen < 20 ? [] : ${atLimit}), cleanupMap: () => [['lines', seen]], reduce: sum }`;
  verdictsOf([
    [
      'a buffer that is emitted when full',
      buffered(`((seen = 0), [['lines', 20]])`),
      'sound',
      undefined,
      past,
    ],
    [
      'a buffer that is dropped when full',
      buffered(`((seen = 0), [])`),
      'whole-input failed',
      /where the input is cut/,
      past,
    ],
    [
      'the same in a chain',
      `[{ map: parse }, ${buffered(`((seen = 0), [])`)}]`,
      'whole-input failed',
      /^In job 2 of 2/,
      past,
    ],
    [
      'a record that the map fails on',
      `{ map: (_, l) => [[l.split(' ')[1].length, 1]] }`,
      'whole-input failed',
      /Record: "a"/,
      { ...past, ...on(`${NUMBERS}a\n`) },
    ],
    [
      'an input format that ignores its split',
      `import { textInput } from 'howdah';
      const read = (input) => textInput.read({ ...input, split: { ...input.split, offset: 0 } });
      export default { input: { ...textInput, read }, map: (_, line) => [[line, 1]] };`,
      'whole-input failed',
      /input format/,
      past,
    ],
  ]);
});

describe('a partitioner', () => {
  const KEEPS_STATE = /^The partitioner keeps state/;
  const IN_TURN = `partition: (_, n) => seen++ % n`;
  verdictsOf([
    [
      'that takes turns',
      `{ map: parse, ${IN_TURN}, reduce: sum, reducers: 3 }`,
      'partitioner failed',
      KEEPS_STATE,
    ],
    [
      'that takes turns, with no number',
      `{ map: parse, ${IN_TURN}, reduce: sum }`,
      'partitioner failed',
      KEEPS_STATE,
    ],
    [
      'that numbers the keys as they come',
      withTop(
        'const ids = {};',
        `{ map: parse, partition: (k, n) => (ids[k] ??= seen++) % n, reduce: sum, reducers: 2 }`,
      ),
      'partitioner failed',
      KEEPS_STATE,
    ],
    [
      'that takes turns in a secondary sort',
      `{ map: (o, l) => parse(o, l).map(([k, x]) => [[k, o], x]), ${IN_TURN}, group: ([a], [b]) => Number(a !== b), reduce: ([k], v) => sum(k, v), reducers: 2 }`,
      'partitioner failed',
      KEEPS_STATE,
    ],
    [
      'that takes turns, for a later job to merge',
      `[{ map: parse, ${IN_TURN}, reduce: sum, reducers: 3 }, { reduce: sum }]`,
      'sound',
    ],
    [
      'that is right, beside a map that keeps state',
      `{ map: (o, l) => [[l[0], seen++]], partition: (k, n) => k.charCodeAt(0) % n, reduce: sum, reducers: 2 }`,
      'splits failed',
    ],
  ]);
});

describe('a comparator', () => {
  const latest = (parts) =>
    `{ map: byBoth, partition: ([k], n) => k.charCodeAt(0) % n, reduce: ([k], [x]) => [[k, x]], ${parts} }`;
  const median = (compare) =>
    `{ map: parse, reduce: (k, v) => [[k, [...v].sort(${compare})[1] ?? 0]] }`;
  verdictsOf([
    [
      'that returns true',
      `{ map: parse, sort: (a, b) => a > b, reduce: sum }`,
      'runs failed',
      /sort failed.*comparator/,
    ],
    [
      'that is never negative',
      `{ map: parse, sort: (a, b) => (a > b ? 1 : 0), reduce: sum }`,
      'comparators failed',
      /`sort` comparator, `\(a, b\) => a > b \? 1 : 0`/,
    ],
    [
      'that is never positive',
      `{ map: parse, sort: (a, b) => (a > b ? -1 : 0), reduce: sum }`,
      'comparators failed',
      /`sort` comparator/,
    ],
    ...['a < b ? 1 : 0', 'a[0] > b[0] ? -1 : 0', 'a[1] > b[1] ? 1 : 0', 'a[1] < b[1] ? -1 : 0'].map(
      (answer) => [
        `of arrays, that answers ${answer}`,
        `{ map: byBoth, sort: (a, b) => (${answer}), reduce: (k, v) => [[k, [...v].length]] }`,
        'comparators failed',
        /`sort` comparator/,
      ],
    ),
    [
      'that gives 1 for one group',
      latest(`group: ([a], [b]) => Number(a === b)`),
      'comparators failed',
      /`group` comparator/,
    ],
    [
      'that never gives 0 for a group',
      latest(`group: ([a], [b]) => (a > b ? 1 : -1)`),
      'comparators failed',
      /`group` comparator/,
    ],
    [
      'of values, that returns true',
      median('(a, b) => a > b'),
      'comparators failed',
      /array's sort.*boolean/,
    ],
    ['of values, that never gives 0', median('(a, b) => (a > b ? 1 : -1)'), 'sound'],
    [
      'of a right secondary sort',
      latest(
        `sort: (a, b) => a[0].localeCompare(b[0]) || b[1] - a[1], group: ([a], [b]) => Number(a !== b)`,
      ),
      'sound',
    ],
  ]);
});

describe('other jobs', () => {
  verdictsOf([
    [
      'a sample of every other record',
      `{ map: (_, l) => (seen++ % 2 ? [] : [[l, null]]) }`,
      'splits failed',
    ],
    ['a sample by a hash', `{ map: (_, l) => (l.charCodeAt(5) % 2 ? [] : [[l, null]]) }`, 'sound'],
    [
      'a mean from sums and counts',
      withTop(
        'const add = (k, v) => [[k, [...v].reduce(([a, m], [b, n]) => [a + b, m + n])]];',
        `{ map: (o, l) => parse(o, l).map(([k, x]) => [k, [x, 1]]), combine: add, reduce: (k, v) => add(k, v).map(([, [x, n]]) => [k, x / n]) }`,
      ),
      'sound',
    ],
  ]);
});
