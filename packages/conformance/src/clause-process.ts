/* Checks one clause on one adapter. It is a process of its own, so a crash affects nothing else. */
import { messageOf } from '@howdah/contracts';
import {
  reportCall,
  sendToParent,
  startHealthReports,
  type IsolatedResult,
} from '@howdah/isolation';
import { loadFactory } from './adapter-modules.js';
import type { Clause } from './clause.js';
import { describeInput } from './describe-input.js';
import type { ClauseFinding, ClauseRequest } from './isolation/clause-request.js';
import { encodeInput, readSavedFailure } from './isolation/saved-failure.js';
import { clausesOf } from './ports.js';
import { runClause } from './run.js';

let describeWaiting = (): string | undefined => undefined;

function describeIfGiven(input: unknown): string | undefined {
  return input === undefined ? undefined : describeInput(input);
}

/** Sends what the parent needs to save the input, which it may have to do after a crash. */
function sendFinding(input: unknown, breaks?: string): void {
  const isSequence = Object.hasOwn(Object(input) as object, 'steps');
  const finding: ClauseFinding = { input: encodeInput(input), isSequence, breaks };
  sendToParent({ kind: 'finding', finding });
}

/** The clause, with only the inputs that the request asks for. */
async function withInputs(
  clause: Clause<unknown>,
  { replay, isRandomOnly }: ClauseRequest,
): Promise<Clause<unknown>> {
  if (replay === undefined) return isRandomOnly ? { ...clause, examples: [] } : clause;
  return { ...clause, given: undefined, examples: [(await readSavedFailure(replay)).input] };
}

async function check(request: ClauseRequest, factory: unknown): Promise<IsolatedResult> {
  const { port, profile, id, seed, specifier } = request;
  const { spec, clause } = clausesOf(port, profile).find((one) => one.clause.id === id)!;
  const outcome = await runClause(spec, await withInputs(clause, request), {
    factory,
    module: specifier,
    seed,
    // The parent enforces the deadline, since only it can stop an endless loop.
    deadlineMs: Infinity,
    onTrial(input, waiting) {
      describeWaiting = waiting;
      sendToParent({ kind: 'trial', input: describeIfGiven(input) });
      sendFinding(input);
    },
    onCall: reportCall,
  });
  if (outcome.status !== 'failed') return outcome;
  const { status, problem, breaks, counterexample } = outcome;
  sendFinding(counterexample, breaks);
  return { status, problem, counterexample: describeIfGiven(counterexample) };
}

async function main(request: ClauseRequest): Promise<void> {
  startHealthReports(() => describeWaiting());
  const [loaded] = await Promise.allSettled([loadFactory(request.port, request.specifier)]);
  if (loaded.status === 'rejected')
    sendToParent({ kind: 'unusable', problem: messageOf(loaded.reason) });
  else sendToParent({ kind: 'result', result: await check(request, loaded.value) });
}

void main(JSON.parse(process.argv[2]!) as ClauseRequest);
