import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum, withCluster } from '../../../cluster/test/support.js';

const textHash = (key) =>
  new Int8Array(Buffer.from(key)).reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0, 1);
const asText = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** MapReduce, one step after another. */
function model({ map, reduce }, files, reducers) {
  const groups = new Map();
  for (const line of files.flatMap((file) => file.match(/[^\r\n]*(\r\n|\r|\n)|[^\r\n]+$/g) ?? [])) {
    for (const [key, value] of map(0, line.replace(/[\r\n]/g, '')))
      groups.set(key, [...(groups.get(key) ?? []), value]);
  }
  const parts = Array(reducers).fill('');
  for (const key of [...groups.keys()].sort(asText)) {
    for (const pair of reduce(key, groups.get(key)))
      parts[(textHash(key) & 0x7fffffff) % reducers] += `${pair.join('\t')}\n`;
  }
  return parts;
}

function* map(_offset, line) {
  for (const word of line.split(' ')) yield [word, line.length];
}

const jobs = {
  combined: { map, combine: sum, reduce: sum },
  everyValue: { map, reduce: (key, values) => [[key, [...values].sort().join()]] },
};

const word = fc.string({
  unit: fc.constantFrom('a', 'b', 'é', '\uFF21', '🚀', '\t'),
  maxLength: 3,
});
const file = fc
  .array(fc.tuple(word, fc.constantFrom(' ', ' ', ' ', '\n', '\r\n', '\r')), {
    maxLength: 300,
    size: 'max',
  })
  .chain((pieces) => word.map((last) => pieces.flat().join('') + last));

const conf = fc.record({
  'dfs.block.size': fc.integer({ min: 4, max: 64 }).map((chunks) => 16 * chunks),
  'io.bytes.per.checksum': fc.constant(16),
  'mapred.max.split.size': fc.integer({ min: 40, max: 2000 }),
  'mapred.min.split.size': fc.constantFrom(0, 0, 700),
  'howdah.map.sorter': fc.constantFrom('fast', 'plain'),
  'io.sort.mb': fc.constantFrom(0.0001, 0.0005, 0.002, 0.01, 1),
  'io.sort.spill.percent': fc.constantFrom(0.1, 0.8, 1),
  'io.sort.factor': fc.integer({ min: 2, max: 6 }),
  'mapred.job.reduce.total.mem.bytes': fc.constantFrom(1, 400, 2000, 1_000_000),
  'mapred.job.shuffle.merge.percent': fc.constantFrom(0.1, 0.66, 1),
  'mapred.job.reduce.input.buffer.percent': fc.constantFrom(0, 0.7),
  'mapred.inmem.merge.threshold': fc.constantFrom(0, 3, 1000),
  'mapreduce.reduce.merge.memtomem.enabled': fc.boolean(),
  'mapred.reduce.parallel.copies': fc.integer({ min: 1, max: 5 }),
});

test('output equals the sequential model for any input, sorter, sizes, merge factor and reducer count (MR-1)', async () => {
  const merges = new Set();
  const scenario = fc.record({
    job: fc.constantFrom(...Object.values(jobs)),
    files: fc.array(file, { minLength: 1, maxLength: 3 }),
    reducers: fc.integer({ min: 1, max: 4 }),
    conf: conf.map((values) =>
      Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)])),
    ),
    seed: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(scenario, ({ job, files, reducers, conf, seed }) =>
      withCluster({ conf, seed }, async ({ cluster, put, read, eventsOf }) => {
        for (const [i, content] of files.entries()) await put(`/in/${i}`, content);
        const { failures } = await cluster.runJob({ job, input: '/in', output: '/out', reducers });
        const parts = model(job, files, reducers).map((text, i) => [`part-r-0000${i}`, text]);
        expect(await read('/out')).toEqual({ _SUCCESS: '', ...Object.fromEntries(parts) });
        expect(failures).toEqual([]);
        for (const { kind } of eventsOf('segments.merged')) merges.add(kind);
      }),
    ),
    { numRuns: 60 },
  );
  expect([...merges].sort()).toEqual([
    'disk-to-disk',
    'memory-to-disk',
    'memory-to-memory',
    'spills',
  ]);
});

test('a reduce merges to disk early only if map output will not fit, or the threshold is given', () =>
  withCluster({}, async ({ cluster, put, eventsOf }) => {
    for (let i = 0; i < 8; i++) await put(`/in/${i}`, 'a few words on a line');
    let runs = 0;
    async function mergesToDisk(conf) {
      const count = () =>
        eventsOf('segments.merged').filter(({ kind }) => kind === 'memory-to-disk').length;
      const before = count();
      await cluster.runJob({ job: jobs.everyValue, input: '/in', output: `/out${runs++}`, conf });
      return count() > before;
    }
    expect(await mergesToDisk({})).toBe(false);
    const totalBytes = 8 * eventsOf('shuffle.copied')[0].sizeBytes;
    const roomFor = (share) => ({
      'mapred.job.reduce.total.mem.bytes': String(Math.ceil((share * totalBytes) / 0.7)),
      'mapred.reduce.parallel.copies': '1',
    });
    expect(await mergesToDisk(roomFor(1.05))).toBe(false);
    expect(
      await mergesToDisk({ ...roomFor(1.05), 'mapred.job.shuffle.merge.percent': '0.66' }),
    ).toBe(true);
    expect(await mergesToDisk(roomFor(0.95))).toBe(true);
  }));
