import type { Spec } from './clause.js';
import { linkTo } from './links.js';
import { runClause, type Failure, type RunOptions } from './run.js';
import { describeInput } from './describe-input.js';

/** The `test` of vitest or of `node:test`. */
export type TestFunction = (
  name: string,
  options: { timeout: number },
  body: (context: { skip(note: string): void }) => Promise<void>,
) => unknown;

/** The options of every suite: the adapter's factory, and the test runner to declare tests with. */
export interface SuiteOptions<Factory> extends RunOptions<Factory> {
  /** The runner's function that declares a test. */
  readonly test: TestFunction;
  /** Also fail the test of a `SHOULD` that is not met. By default it shows as skipped, with what was wrong. */
  readonly strict?: boolean;
  /** Skips the clauses that wait for seconds or start processes. Passing the rest is not conforming. */
  readonly quick?: boolean;
}

/** Declares one test for each clause of `spec`. */
export function declareSuite<Factory, Subject>(
  spec: Spec<Factory, Subject>,
  options: SuiteOptions<Factory>,
): void {
  const { test, strict = false, quick = false } = options;
  for (const clause of spec.clauses) {
    // Each trial has a deadline of its own, which gives a better message than the runner's timeout.
    test(`${clause.id} ${clause.level}: ${clause.text}`, { timeout: Infinity }, async (context) => {
      if (quick && clause.isCostly) return context.skip('It is left out of a quick run.');
      const outcome = await runClause(spec, clause, options);
      if (outcome.status === 'passed') return;
      if (outcome.status === 'skipped') return context.skip(`It needs ${outcome.needs}.`);
      const { level } = spec.clauses.find(({ id }) => id === outcome.breaks) ?? clause;
      if (level === 'SHOULD' && !strict) return context.skip(`Not met. ${outcome.problem}`);
      throw new Error(describeFailure(clause, outcome), { cause: outcome.cause });
    });
  }
}

/** A failure in a few lines, for the adapter's author. */
function describeFailure(
  clause: { readonly id: string; readonly reason: string },
  { problem, breaks, counterexample, seed }: Failure,
): string {
  return [
    `${clause.id} failed. ${problem}`,
    ...(breaks ? [`Breaks: ${breaks}`] : []),
    ...(counterexample === undefined ? [] : [`Input: ${describeInput(counterexample)}`]),
    `Seed: ${seed}`,
    `Why it matters: ${clause.reason}`,
    `Spec: ${linkTo(breaks ?? clause.id)}`,
  ].join('\n');
}
