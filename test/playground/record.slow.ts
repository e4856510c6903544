import { readFileSync } from 'node:fs';
import { testJob } from '@howdah/mr-core';
import * as api from '@howdah/job-api';
import { expect, test } from 'vitest';
import { recordResultSchema } from '../../site/playground/recording.js';
import { Pace } from '../../site/playground/page/pace.js';
import { compileJob } from '../../site/playground/worker/compile.js';
import { record } from '../../site/playground/worker/record.js';
import { Tasks } from '../../site/playground/worker/tasks.js';
import { example, linesOf, SCENARIO, wordCounts } from './support.js';

const recordingOf = async (change = {}) =>
  recordResultSchema.parse(await record({ ...SCENARIO, ...change })).recording;
const outputOf = (recording) => linesOf(recording.outcome.files.map(({ text }) => text));
const narrationOf = (recording) => recording.notes.map(({ what }) => what).join('\n');
const holdersOf = (snapshot, label) =>
  Object.keys(snapshot.nodes).filter((host) =>
    snapshot.nodes[host].replicas.some(({ block, state }) => block === label && state === 'stored'),
  );

const plain = await recordingOf();

test('a recording has every packet of every block, and every partition of every map', () => {
  const transfers = (kind) => plain.transfers.filter((transfer) => transfer.kind === kind);
  for (const label of ['B0', 'B1', 'B2', 'B3']) {
    const receivers = transfers('packet')
      .filter((one) => one.label === label)
      .map(({ to }) => to.host);
    const holders = holdersOf(plain.snapshots.at(-1), label);
    expect(holders).toHaveLength(3);
    expect(receivers.sort()).toEqual(holders.flatMap((host) => Array(4).fill(host)).sort());
  }
  expect(
    transfers('partition')
      .map(({ label, partition }) => `${label}>${partition}`)
      .sort(),
  ).toEqual(
    ['M0', 'M1', 'M2', 'M3'].flatMap((map) => [0, 1, 2].map((reduce) => `${map}>${reduce}`)),
  );
  expect(outputOf(plain)).toEqual(wordCounts(SCENARIO.text));
});

test('playback slows down for packets, and steps reach the end', () => {
  const pace = new Pace(plain);
  for (const { sentMs, arrivedMs } of plain.transfers.filter(({ kind }) => kind === 'packet')) {
    expect(pace.toWatch(arrivedMs) - pace.toWatch(sentMs)).toBeGreaterThan(300);
    expect(pace.toRecording(pace.toWatch(sentMs))).toBeCloseTo(sentMs);
  }
  let timeMs = 0;
  while (pace.stopAfter(timeMs) > timeMs) timeMs = pace.stopAfter(timeMs);
  expect(timeMs).toBe(plain.lengthMs);
});

test('a fault changes nothing before it, and the recording continues until the cluster has recovered', async () => {
  const atMs = Math.ceil(plain.lengthMs);
  const [damaged, killed] = holdersOf(plain.snapshots.at(-1), 'B0');
  const recording = await recordingOf({
    faults: [
      { atMs, action: 'corrupt', host: damaged, block: 'B0' },
      { atMs, action: 'kill', host: killed },
    ],
  });
  expect(recording.snapshots.filter((snapshot) => snapshot.atMs < atMs)).toEqual(plain.snapshots);
  expect(narrationOf(recording)).toContain(`B0 on ${damaged} is found to be corrupt`);
  expect(narrationOf(recording)).toContain(`declares ${killed} dead`);
  expect(
    holdersOf(recording.snapshots.at(-1), 'B0').filter((host) => host !== killed),
  ).toHaveLength(3);
});

test.each([
  ['fifo', 'guest'],
  ['fair', 'Your'],
  ['capacity', 'Your'],
])('under %s, the first job to succeed is: %s', async (scheduler, whose) => {
  const recording = await recordingOf({ scheduler, hasGuest: true });
  expect(/.*has succeeded/.exec(narrationOf(recording))[0]).toContain(whose);
});

test('packets too large for one frame are followed too', async () => {
  const recording = await recordingOf({ text: SCENARIO.text.repeat(100) });
  const packets = recording.transfers.filter(
    ({ kind, label }) => kind === 'packet' && label[0] === 'B',
  );
  expect(packets).toHaveLength(4 * 4 * 3);
  expect(outputOf(recording)).toEqual(wordCounts(SCENARIO.text.repeat(100)));
});

test('the data shows each line, each partition as it was fetched, and each key', () => {
  const { blocks, jobs } = plain.data;
  const [{ maps, reduces }] = jobs;
  expect(blocks.join('')).toBe(SCENARIO.text);
  expect(maps.flatMap(({ calls }) => calls.map(({ values }) => `${values}\n`)).join('')).toBe(
    SCENARIO.text,
  );
  for (const { number, calls } of reduces) {
    const fetched = maps.flatMap(({ partitions }) => partitions[number].pairs.map(String));
    const given = calls.flatMap(({ key, values }) => values.map((value) => `${key},${value}`));
    expect(given.sort()).toEqual(fetched.sort());
  }
  const results = reduces.flatMap(({ calls }) => calls.map(({ pairs }) => pairs[0].join('\t')));
  expect(results.sort()).toEqual(wordCounts(SCENARIO.text));
});

test('a large partition, with a long key, is decoded too', async () => {
  const word = 'a'.repeat(20_000);
  const { data } = await recordingOf({ text: word });
  expect(data.jobs[0].maps[0].partitions.flatMap(({ pairs }) => pairs)).toEqual([
    [`${word.slice(0, 300)}…`, '1'],
  ]);
});

test('a dead NameNode says nothing, and faults that cannot happen are left out', async () => {
  const fault = (atMs, action, host) => ({ atMs, action, host });
  const faults = [
    fault(100, 'restart', 'node1'),
    fault(300, 'kill', 'namenode'),
    fault(301, 'kill', 'namenode'),
    fault(5000, 'restart', 'namenode'),
  ];
  const notes = narrationOf(await recordingOf({ faults }));
  expect(notes.match(/You \w+ \w+|cannot reach|has lost its connection/g)).toEqual([
    'You kill namenode',
    'cannot reach',
    'You restart namenode',
  ]);
});

test.each([
  'yield word;',
  'yield;',
  'for (;;) setTimeout(() => {});',
  'Array.from({ length: 1e9 });',
  'yield [word.lenght, 1];',
  'throw { word };',
  'again: while (true) try { for (const _ of [1, 2]) continue again; } catch {}',
  'for (const all = []; ; ) all.push(word);',
  'for (let text = word; ; ) text = text.repeat(2);',
])('the mistake `%s` names its line', async (mistake) => {
  const job = `export default {\n*map(_, line) {\nconst word = line + 'a';\n${mistake}\nyield [word, 1];\n}, reducers: 1, reduce: () => [] };`;
  const stops = [];
  const { recording } = await record(
    { ...SCENARIO, job, text: 'a' },
    { onStop: (problem) => stops.push(problem) },
  );
  expect(stops[0] ?? recording.outcome.error).toMatch(/job\.ts:4\b/);
});

test('a job waits in virtual time, and an await that never ends names its line', async () => {
  const job = (wait) => `export default { async *map() {\nawait new Promise(${wait});\n} };`;
  const slow = await recordingOf({ job: job('(end) => setTimeout(end, 5000)'), text: 'a' });
  expect(slow.spans[0].toMs - slow.spans[0].fromMs).toBeGreaterThan(6000);
  const { outcome } = await recordingOf({ job: job('() => {}'), text: 'a' });
  expect(outcome.error).toMatch(/still waiting.*job\.ts:2\b/s);
});

test('pairs are kept of a chain that a function makes, of several inputs and of a cleanup', async () => {
  const job = `export default () => [
    {
      inputs: { one: { map: (_, line) => [[line, 1]] }, two: { map: (_, line) => [[line, 2]] } },
      cleanupReduce: () => [['end', 0]],
    },
    { reduce: (key, values) => [[key, [...values].length]] },
  ];`;
  const recording = await recordingOf({ job, text: 'a' });
  const callsOf = (tasks) =>
    tasks
      .flatMap(({ calls }) =>
        calls.map(({ kind, pairs }) => `${kind} ${pairs.toSorted().join(' ')}`),
      )
      .sort();
  expect(recording.data.jobs.map(({ maps, reduces }) => [callsOf(maps), callsOf(reduces)])).toEqual(
    [
      [
        ['line a,1', 'line a,2'],
        ['cleanup end,0', 'key a,1 a,2'],
      ],
      [
        ['record a,1', 'record a,2', 'record end,0'],
        ['key a,2', 'key end,1'],
      ],
    ],
  );
  expect(recording.snapshots.at(-1).stage).toBe(1);
});

test.each([
  ['export async function flow({ run }) {}', /this is a flow/],
  ['export default {\nreducers: 1000,\n};', /up to 100 reducers.*job\.ts:2\b/s],
  ['export default {\n*reducer() {},\n};', /no part called.*job\.ts:2\b/s],
  ['export default () => {\nthrow "x";\n};', /refused to start.*job\.ts:2\b/s],
])('%j is refused before the run', async (job, message) => {
  expect((await record({ ...SCENARIO, job })).error).toMatch(message);
});

test('the place of a regular expression is told before it runs, and only when it changes', async () => {
  const job =
    'export default { *map(_, line) {\nfor (const _ of [1, 2])\n/(a+)+$/.test(line);\n} };';
  const places = [];
  await record({ ...SCENARIO, job, text: 'a' }, { onMatch: (place) => places.push(place) });
  expect(places).toEqual([expect.stringContaining('job.ts:3')]);
});

test("an error in a student's scheduler names its line", async () => {
  const source = 'export default () => ({\nassign(view) {\nthrow "x";\n} });';
  const stops = [];
  await record(
    { ...SCENARIO, text: 'a', part: { port: 'scheduler', source } },
    { onStop: (problem) => stops.push(problem) },
  );
  expect(stops[0]).toMatch(/assign failed: x.*scheduler\.ts:3/s);
});

test("the cluster runs on a student's coordinator", async () => {
  const solution = new URL('../../labs/coordinator/solution/coordinator.ts', import.meta.url);
  const part = { port: 'coordinator', source: readFileSync(solution, 'utf8') };
  const stops = [];
  const result = await record(
    { ...SCENARIO, part, hasGuest: true },
    { onStop: (problem) => stops.push(problem) },
  );
  expect([result.error, ...stops]).toEqual([undefined]);
  const { recording } = recordResultSchema.parse(result);
  expect(outputOf(recording)).toEqual(wordCounts(SCENARIO.text));
});

test('the guard leaves what a job computes as it is', async () => {
  const job = `
    class Box { constructor(readonly n = 1) {} static of = () => ({ Box }); }
    const none: any = undefined;
    export default { async *map() {
      let n = 0;
      do n++; while (n < 3)
      if (n) for (const i of [1]) n += i; else n = 0;
      outer: for (;;) for (;;) break outer;
      yield[n, [none?.repeat(2).length, new (Box.of().Box)().n, new Box, ...Array.from('a')].length];
    } };`;
  expect(outputOf(await recordingOf({ job, text: 'a' }))).toEqual(['4\t4']);
});

test('a task that is assigned just after its node was killed is not shown running', () => {
  const tasks = new Tasks((host) => host !== 'node1');
  tasks.apply({ type: 'job.submitted', job: 'job_1_0001', maps: 2, reduces: 0, timeMs: 0 });
  for (const number of [1, 2]) {
    const attempt = `attempt_1_0001_m_00000${number}_0`;
    tasks.apply({ type: 'attempt.assigned', attempt, host: `node${number}`, timeMs: 1 });
  }
  expect([tasks.on('node1').map, tasks.on('node2').map.task]).toEqual([undefined, 'M2']);
  expect(tasks.all()[0].endings).toEqual(['It never started, since node1 was down.']);
});

test('a job that cannot finish says what to do', async () => {
  const { outcome } = await recordingOf({
    faults: [{ atMs: 400, action: 'kill', host: 'jobtracker' }],
  });
  expect(outcome.error).toMatch(/jobtracker.*restart/is);
});

test.each([
  ['const a: number = 1;\r\nexport default {{', /job.ts:2: Unexpected token/],
  ['type A = 1;\nconst a = 1;\nconst a = 2;', /job.ts:3: .*already been declared/],
  ["\nimport { defineJb } from 'howdah';\ndefineJb({});", /job.ts:2: .*no "defineJb"/],
  ['export default { map() {\nyield [1, 1]; } };', /job.ts:2: Only a generator/],
  ["import 'node:fs';", /job.ts:1: .*not "node:fs"/],
])('the error in %j names its line', (source, message) => {
  expect(() => compileJob(source)).toThrow(message);
});

test.each([
  [
    'word-count.ts',
    [
      ['an', 2],
      ['elephant', 1],
      ['ox', 1],
    ],
  ],
  ['next-word.ts', [['an', 'elephant ox']]],
  [
    'word-lengths.ts',
    [
      [2, '##'],
      [8, '#'],
    ],
  ],
  ['grep.ts', [[6, 'an Elephant']]],
])('the example %s works', async (name, pairs) => {
  const AsyncFunction = (async () => undefined).constructor;
  const job = await new AsyncFunction('require', compileJob(example(name)).code)(() => api);
  const { output } = await testJob(job, ['An ox', 'an Elephant']);
  expect(output.toSorted()).toEqual(pairs);
});
