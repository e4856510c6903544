/* The program that tries one clause on one candidate, so that whatever happens ends with it. */
import { messageOf } from '@howdah/contracts';
import { answerToParent, tell, type Verdict } from '@howdah/isolation';
import type { ClauseOrder } from './isolation/clause-order.js';
import { clausesOf, loadCandidate } from './ports.js';
import { runClause } from './run.js';
import { inWords } from './words.js';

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
  answerToParent();
  const [loaded] = await Promise.allSettled([loadCandidate(order.port, order.specifier)]);
  if (loaded.status === 'rejected') tell({ kind: 'unusable', problem: messageOf(loaded.reason) });
  else tell({ kind: 'verdict', verdict: await judge(order, loaded.value) });
}

void main(JSON.parse(process.argv[2]!) as ClauseOrder);
