/* The program that tries one clause on one candidate, so that whatever happens ends with it. */
import { inspect } from 'node:util';
import { messageOf } from '@howdah/contracts';
import type { ClauseNews, ClauseOrder, Verdict } from './isolation/messages.js';
import { clausesOf, loadCandidate } from './ports.js';
import { runClause } from './run.js';
import { inWords } from './words.js';

const PULSE_MS = 200;

/** Node writes to the channel at once, so this arrives even if the candidate then spins. */
function tell(news: ClauseNews): void {
  process.send!(news);
}

function wordsFor(input: unknown): string | undefined {
  return input === undefined ? undefined : inWords(input);
}

async function judge({ port, profile, id, seed }: ClauseOrder, factory: unknown): Promise<Verdict> {
  const { spec, clause } = clausesOf(port, profile).find((one) => one.clause.id === id)!;
  const outcome = await runClause(spec, clause, {
    factory,
    seed,
    // The parent keeps the time, since only it can stop a loop.
    deadlineMs: Infinity,
    onTrial: (input) => tell({ kind: 'trial', input: wordsFor(input) }),
  });
  if (outcome.status !== 'failed') return outcome;
  const { status, problem, counterexample } = outcome;
  return { status, problem, counterexample: wordsFor(counterexample) };
}

async function main(order: ClauseOrder): Promise<void> {
  setInterval(() => tell({ kind: 'pulse' }), PULSE_MS).unref();
  process.on('uncaughtException', (error) => tell({ kind: 'uncaught', stack: inspect(error) }));
  process.once('beforeExit', () => tell({ kind: 'drained' }));
  const [loaded] = await Promise.allSettled([loadCandidate(order.port, order.specifier)]);
  if (loaded.status === 'rejected') tell({ kind: 'unusable', problem: messageOf(loaded.reason) });
  else tell({ kind: 'verdict', verdict: await judge(order, loaded.value) });
}

void main(JSON.parse(process.argv[2]!) as ClauseOrder);
