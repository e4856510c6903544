/* One thread of `howdah sim`: it receives one plan at a time, and replies with the result of the run. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { loadAdapter } from '@howdah/loader';
import { play, summarise } from '@howdah/simulator';
import type { SimReply, SimRequest } from './sim/thread.js';

const specifier = workerData as string | undefined;
const scheduler = specifier === undefined ? undefined : await loadAdapter('scheduler', specifier);

async function reply({ plan, isTraced }: SimRequest): Promise<void> {
  const outcome = await play(plan, { scheduler });
  // A rejection that nobody handles appears only now, and must be reported for this seed.
  await nextTurn();
  // The thread may be ended as soon as it has replied.
  while (process.stdout.writableLength + process.stderr.writableLength > 0) await nextTurn();
  const events = isTraced ? outcome.events : [];
  parentPort!.postMessage({ summary: summarise(plan.seed, outcome), events } satisfies SimReply);
}

parentPort!.on('message', (request: SimRequest) => void reply(request));
