import { ByteWriter } from '@howdah/io';
import { cloneBytes } from '@howdah/io/framework';
import { nullOutput, type InputFormat, type OutputFormat } from '@howdah/job-api';
import { STAGE_KEY } from '../job/chain.js';
import type { Job } from '../job/job.js';
import { LocalRunner, type LocalRun } from '../local/local-runner.js';
import { sliceBatch } from '../task/read-split.js';

/** How many places in the input are sampled, and how many records at each. */
export const SAMPLED_SPLITS = 32;
const RECORDS_PER_SPLIT = 1000;
/** A map may emit far more keys than it reads records. */
const KEYS_PER_SPLIT = 2000;

/**
 * Hadoop's `InputSampler`: some of the keys that a job's map emits, serialised. It runs the map here,
 * on the first records of splits spread evenly over the input.
 */
export async function sampleKeys(run: LocalRun): Promise<Uint8Array[]> {
  const step = Math.max(1, run.splits.length / SAMPLED_SPLITS);
  const splits = run.splits.filter((_, i) => Math.floor(i / step) > Math.floor((i - 1) / step));
  const sample: Uint8Array[] = [];
  const load: LocalRun['loader']['load'] = async (bundle, conf) =>
    (await run.loader.load(bundle, conf)).map((job, stage) =>
      String(stage) === conf?.[STAGE_KEY] ? sampling(job, sample) : job,
    );
  const runner = new LocalRunner({
    ...run,
    splits,
    loader: { load },
    local: { ...run.local, reduces: 0 },
  });
  for (let map = 0; map < splits.length; map++) {
    // A record that fails here will fail its task too, which reports it, or skips it if asked.
    await runner.runTask('map', map).catch(() => run.signal?.throwIfAborted());
  }
  return sample;
}

function sampling(job: Job, sample: Uint8Array[]): Job {
  const bytes = new ByteWriter();
  let keysLeft = KEYS_PER_SPLIT;
  const output: OutputFormat = {
    open: async () => ({
      collect(key) {
        if (keysLeft-- <= 0) return;
        bytes.length = 0;
        job.mapOutputCodecs.key.write(key, bytes);
        sample.push(cloneBytes(bytes.bytes, 0, bytes.length));
      },
      isFull: false,
      drain: async () => undefined,
      close: async () => undefined,
    }),
  };
  const sources = new Map(
    [...job.sources].map(([name, { input, map }]) => [name, { map, input: firstRecordsOf(input) }]),
  );
  return { ...job, sources, output, namedOutput: () => nullOutput };
}

function firstRecordsOf(format: InputFormat<unknown, unknown>): InputFormat<unknown, unknown> {
  return {
    ...format,
    async *read(input) {
      let left = RECORDS_PER_SPLIT;
      for await (const batch of format.read(input)) {
        yield sliceBatch(batch, 0, Math.min(left, batch.length));
        if ((left -= batch.length) <= 0) return;
      }
    },
  };
}
