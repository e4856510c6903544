import { once } from 'node:events';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { HowdahError } from '@howdah/contracts';
import type { RunSummary } from '@howdah/simulator';
import { SIM_PROGRAM } from '../sim-program.js';

/** A run makes much short-lived garbage, which a large nursery collects cheaply. */
const NURSERY_MB = 96;

/** Some seeds, and how to run them. */
export interface Batch {
  /** The first. */
  readonly seed: number;
  /** How many. */
  readonly runs: number;
  /** How many at once. */
  readonly threads: number;
  /** What `loadAdapter` takes. */
  readonly scheduler?: string;
}

/** Runs each seed on whichever thread is free, and tells `onRun` in the order in which they end. */
export async function runOnThreads(batch: Batch, onRun: (run: RunSummary) => void): Promise<void> {
  const resourceLimits = { maxYoungGenerationSizeMb: NURSERY_MB };
  const workers = Array.from(
    { length: Math.min(batch.threads, batch.runs) },
    () => new Worker(SIM_PROGRAM, { workerData: batch.scheduler, resourceLimits }),
  );
  let nextSeed = batch.seed;

  async function feed(worker: Worker): Promise<void> {
    while (nextSeed < batch.seed + batch.runs) {
      const seed = nextSeed++;
      worker.postMessage(seed);
      const [run] = await once(worker, 'message').catch((error: unknown) => {
        throw new HowdahError(
          'INTERNAL',
          `Seed ${seed} threw where nothing catches it.\n${inspect(error)}`,
        );
      });
      onRun(run as RunSummary);
    }
  }

  try {
    await Promise.all(workers.map(feed));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
