/* One thread of `howdah sim`: it is sent a plan at a time, and answers with how that run went. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { loadAdapter } from '@howdah/loader';
import { play, summarise } from '@howdah/simulator';
import type { Answer, Order } from './sim/thread.js';

const specifier = workerData as string | undefined;
const scheduler = specifier === undefined ? undefined : await loadAdapter('scheduler', specifier);

async function answer({ plan, isTraced }: Order): Promise<void> {
  const outcome = await play(plan, { scheduler });
  // A rejection that nobody handles shows only now, and must be put down to this seed.
  await nextTurn();
  // The thread may be ended as soon as it has answered.
  while (process.stdout.writableLength + process.stderr.writableLength > 0) await nextTurn();
  const events = isTraced ? outcome.events : [];
  parentPort!.postMessage({ summary: summarise(plan.seed, outcome), events } satisfies Answer);
}

parentPort!.on('message', (order: Order) => void answer(order));
