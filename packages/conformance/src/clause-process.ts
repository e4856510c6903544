/* Checks one clause on one adapter. It is a process of its own, so a crash affects nothing else. */
import { messageOf } from '@howdah/contracts';
import { startHealthReports, sendToParent, type IsolatedResult } from '@howdah/isolation';
import type { ClauseRequest } from './isolation/clause-request.js';
import { clausesOf, loadFactory } from './ports.js';
import { runClause } from './run.js';
import { describeInput } from './describe-input.js';

function describeIfGiven(input: unknown): string | undefined {
  return input === undefined ? undefined : describeInput(input);
}

async function check(
  { port, profile, id, seed }: ClauseRequest,
  factory: unknown,
): Promise<IsolatedResult> {
  const { spec, clause } = clausesOf(port, profile).find((one) => one.clause.id === id)!;
  const outcome = await runClause(spec, clause, {
    factory,
    seed,
    // The parent enforces the deadline, since only it can stop an endless loop.
    deadlineMs: Infinity,
    onTrial: (input) => sendToParent({ kind: 'trial', input: describeIfGiven(input) }),
  });
  if (outcome.status !== 'failed') return outcome;
  const { status, problem, counterexample } = outcome;
  return { status, problem, counterexample: describeIfGiven(counterexample) };
}

async function main(request: ClauseRequest): Promise<void> {
  startHealthReports();
  const [loaded] = await Promise.allSettled([loadFactory(request.port, request.specifier)]);
  if (loaded.status === 'rejected')
    sendToParent({ kind: 'unusable', problem: messageOf(loaded.reason) });
  else sendToParent({ kind: 'result', result: await check(request, loaded.value) });
}

void main(JSON.parse(process.argv[2]!) as ClauseRequest);
