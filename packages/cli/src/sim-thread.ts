/* One thread of `howdah sim`: it is sent a seed at a time, and answers with how that run went. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { loadAdapter } from '@howdah/runtime-node';
import { planOf, play, summarise } from '@howdah/simulator';

const specifier = workerData as string | undefined;
const scheduler = specifier === undefined ? undefined : await loadAdapter('scheduler', specifier);

async function answer(seed: number): Promise<void> {
  const summary = summarise(seed, await play(planOf(seed), { scheduler }));
  // A rejection that nobody handles shows only now, and must be put down to this seed.
  await nextTurn();
  parentPort!.postMessage(summary);
}

parentPort!.on('message', (seed: number) => void answer(seed));
