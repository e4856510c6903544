import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, type Clock } from '@howdah/contracts';
import { defaultDeadlineMs } from '@howdah/isolation';
import { systemClock } from '@howdah/system';
import fc from 'fast-check';
import type { Clause, Spec, Trial } from './clause.js';
import { Violation } from './expect.js';

/** The adapter to check, and how to check it. */
export interface RunOptions<Factory> {
  /** Makes the adapter. It is called again for each trial. */
  readonly factory: Factory;
  /** Chooses the random inputs. By default fast-check's global seed, or else 1. */
  readonly seed?: number;
  /** How many random inputs each clause gets, after its fixed ones: 10 by default. */
  readonly runs?: number;
  /** Whether to look for a smaller input after a failure, which takes many trials. True by default. */
  readonly shrink?: boolean;
  /** How long one trial may take before it counts as hanging: 20 s, or more on a busy machine. */
  readonly deadlineMs?: number;
  /**
   * For an adapter on a virtual clock: runs one trial, the factory's call included, and moves the
   * clock until it is over. Such as `(trial) => simulation.run(trial)`.
   */
  readonly drive?: (trial: () => Promise<void>) => Promise<void>;
  /** With `drive`: gives the trial's virtual clock, on which the last stage runs its cluster. */
  readonly clock?: () => Clock;
  /** Called with the input of each trial, as it begins. */
  readonly onTrial?: (input: unknown) => void;
}

/** How an adapter failed a clause. */
export interface Failure {
  readonly status: 'failed';
  /** What was expected and what happened, in plain words. */
  readonly problem: string;
  /** The smallest input found that shows it. Absent for a clause that takes none. */
  readonly counterexample?: unknown;
  /** Give this as `seed` to get the same failure again. */
  readonly seed: number;
  /** The error that the check threw, with its stack. */
  readonly cause: unknown;
}

/** The result of one clause. If it was skipped, `needs` names the missing capability. */
export type Outcome =
  { readonly status: 'passed' } | { readonly status: 'skipped'; readonly needs: string } | Failure;

/** Shrinking stops after this many trials, with the smallest input so far. */
const MAX_SHRINK_TRIALS = 100;

class Hang extends Violation {}

/**
 * Checks an adapter against one clause, in this process. It resolves even if the adapter throws or hangs.
 *
 * @example
 * ```ts
 * const [clause] = storageSpec.clauses;
 * const { status } = await runClause(storageSpec, clause, { factory: memory });
 * ```
 *
 * @see [Checking an adapter](manual:conformance)
 */
export async function runClause<Factory, Subject>(
  spec: Spec<Factory, Subject>,
  clause: Clause<Subject>,
  options: RunOptions<Factory>,
): Promise<Outcome> {
  const { seed = fc.readConfigureGlobal().seed ?? 1, runs = clause.runs ?? 10 } = options;
  const { needs, given, examples = given ? [] : [undefined] } = clause;
  let isSkipped = false;
  let failedBefore = false;
  let trialsLeft = Infinity;

  const property = fc.asyncProperty(given ?? fc.constant(undefined), async (input: unknown) => {
    if (isSkipped || trialsLeft-- <= 0) return;
    // What the last trial closed may be freed only by the event loop, as a native library's files are.
    await nextTurn();
    options.onTrial?.(input);
    try {
      await runTrial(options, async (trial) => {
        const subject = await spec.open(options.factory, trial);
        if (needs && !(await needs.isDeclaredBy(subject))) isSkipped = true;
        else await clause.check(subject, input);
      });
    } catch (error) {
      if (!failedBefore) trialsLeft = MAX_SHRINK_TRIALS;
      failedBefore = true;
      // Each smaller input would take a whole deadline too.
      if (error instanceof Hang) trialsLeft = 0;
      throw error;
    }
  });
  const { failed, errorInstance, counterexample } = await fc.check(property, {
    seed,
    endOnFailure: options.shrink === false,
    examples: examples.map((input): [unknown] => [input]),
    numRuns: Math.max(1, examples.length + (given ? runs : 0)),
  });

  if (needs && isSkipped) return { status: 'skipped', needs: needs.description };
  if (!failed) return { status: 'passed' };
  const [problem, cause] = [problemOf(errorInstance), errorInstance];
  return { status: 'failed', problem, counterexample: counterexample?.[0], seed, cause };
}

function problemOf(error: unknown): string {
  if (error instanceof Violation) return error.message;
  const { code, name } = Object(error) as NodeJS.ErrnoException;
  return `A call should succeed, but fails with ${code || name || typeof error}: ${messageOf(error)}`;
}

/** Runs `body` and then its clean-ups, within the deadline. */
async function runTrial(
  { deadlineMs = defaultDeadlineMs(), drive, clock = () => systemClock }: RunOptions<unknown>,
  body: (trial: Trial) => Promise<void>,
): Promise<void> {
  const cleanUps: (() => unknown)[] = [];
  let isOver = false;
  const trial: Trial = {
    // `drive` may make a new clock for each trial, so it is asked for only then.
    get clock() {
      return clock();
    },
    defer: (cleanUp) => void (isOver ? ignoringErrors(cleanUp) : cleanUps.push(cleanUp)),
    // A virtual clock would take a wait for the real event loop to be a deadlock.
    pause: drive ? () => Promise.resolve() : () => nextTurn(),
  };
  const work = async (): Promise<void> => {
    try {
      await body(trial);
    } finally {
      while (cleanUps.length > 0) await ignoringErrors(cleanUps.pop()!);
    }
  };

  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    const problem = `It hangs: a call had not settled after ${deadlineMs / 1000} s.`;
    if (deadlineMs < Infinity) timer = setTimeout(() => reject(new Hang(problem)), deadlineMs);
  });
  try {
    await Promise.race([drive ? drive(work) : work(), deadline]);
  } finally {
    clearTimeout(timer);
    isOver = true;
    // What a hanging trial still holds is released without waiting, since that may hang too.
    for (const cleanUp of cleanUps.splice(0).reverse()) void ignoringErrors(cleanUp);
  }
}

/** Closing has clauses of its own, so a failure to close does not fail any other clause. */
async function ignoringErrors(cleanUp: () => unknown): Promise<void> {
  await Promise.allSettled([Promise.resolve().then(cleanUp)]);
}
