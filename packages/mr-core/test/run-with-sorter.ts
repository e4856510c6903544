import { jobId } from '@howdah/contracts';
import { concatBytes } from '@howdah/io';
import { resolveJob } from '../src/job/job.js';
import { memoryScratch } from '../src/launcher/memory-scratch.js';
import { LocalRunner } from '../src/local/local-runner.js';
import { readMapOutput } from '../src/sort/map-output-file.js';

/** Runs a job with one map for each array of pairs, and returns all that the sorter has a part in. */
export async function run(sorter, definition, inputs, reduces, conf, sizeBytes = 0) {
  const output = [];
  const input = {
    async *read({ split }) {
      const pairs = inputs[split.offset];
      const [key, value] = [0, 1].map((part) => (i) => pairs[i][part]);
      yield { length: pairs.length, key, value, offset: (i) => i, raw: (i) => pairs[i] };
    },
  };
  const writer = { collect: (...pair) => output.push(pair), isFull: false, close: async () => {} };
  const job = resolveJob({ ...definition, input, output: { open: async () => writer } });
  const scratches = [];
  const spills = inputs.map(() => 0);
  const runner = new LocalRunner({
    local: {
      id: jobId(0, 1),
      conf: { ...conf, 'howdah.map.sorter': sorter },
      bundle: { code: '' },
      maps: inputs.length,
      reduces,
    },
    splits: inputs.map((_, offset) => ({
      file: { scheme: 'test', path: '/in' },
      offset,
      sizeBytes,
    })),
    loader: { load: async () => [job] },
    access: { fileSystems: [] },
    clock: { now: () => 0 },
    spaceFor() {
      const scratch = memoryScratch();
      const task = scratches.push(scratch) - 1;
      function create(name) {
        if (name.startsWith('spill')) spills[task]++;
        return scratch.create(name);
      }
      return { scratch: { ...scratch, create } };
    },
  });
  const counters = {};
  for (const [type, count] of Object.entries({ map: inputs.length, reduce: reduces })) {
    for (let task = 0; task < count; task++) {
      for (const { name, value } of await runner.runTask(type, task))
        counters[name] = (counters[name] ?? 0n) + value;
    }
  }
  const segments = inputs.map((_, map) =>
    Array.from({ length: reduces }, (_, partition) =>
      Buffer.from(concatBytes([...readMapOutput(scratches[map], partition).chunks])).toString(
        'hex',
      ),
    ),
  );
  return { segments, output, counters, mostSpills: Math.max(...spills) };
}
