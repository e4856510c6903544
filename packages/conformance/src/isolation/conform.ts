import { randomInt } from 'node:crypto';
import { HowdahError } from '@howdah/contracts';
import type { IsolatedResult } from '@howdah/isolation';
import { temporaryFolder } from '@howdah/processes';
import { resolveAdapterModule, type PortName } from '../adapter-modules.js';
import type { Clause, Requirement } from '../clause.js';
import { linkTo } from '../links.js';
import { clausesOf } from '../ports.js';
import type { SchedulerProfile } from '../scheduler/suite.js';
import type { ClauseRequest } from './clause-request.js';
import { ClauseRunner, type CheckedClause } from './clause-runner.js';
import { readSavedFailure, saveFailure } from './saved-failure.js';

/** Which module to check, and how. */
export interface ConformOptions {
  /** The port that the module implements. */
  readonly port: PortName;
  /** The name of a built-in adapter, the path of a file, or an installed package. */
  readonly module: string;
  /** Chooses the random inputs; 1 by default. */
  readonly seed?: number;
  /** For a scheduler: a policy whose clauses are checked too. */
  readonly profile?: SchedulerProfile;
  /** The id of the only clause to check. */
  readonly only?: string;
  /** For how long to go on after the suite, with fresh seeds for the clauses that have passed. */
  readonly soakMs?: number;
  /** Where to save the input of a failure, if it is a sequence or the soak found it. By default none is saved. */
  readonly failuresFolder?: string;
  /** A file that was saved so. Its clause is checked with its input, and nothing else is. */
  readonly replay?: string;
  /** How long one trial may take. By default 20 s, and longer on a busy machine. */
  readonly deadlineMs?: number;
  /** Called with each result in the order of the clauses, as soon as it is known. A soak may change one later. */
  readonly onResult?: (result: ClauseResult) => void;
  /** Aborting it kills every process, and `conform` then rejects with its reason. */
  readonly signal?: AbortSignal;
}

/** A clause, the URL of its place in the spec, and its result. */
export type ClauseResult = Requirement &
  IsolatedResult & {
    readonly link: string;
    /** The clause that a failure really breaks, if this one only came upon it. */
    readonly breaks?: Requirement & { readonly link: string };
    /** The seed of a failure that the soak found. */
    readonly seed?: number;
    /** The file with a failure's input, for `replay`. */
    readonly saved?: string;
    /** How many more seeds the soak gave the clause. */
    readonly soakedSeeds?: number;
  };

/**
 * Checks a module against its port's whole suite, as `howdah conform` does. Each clause runs in a
 * process of its own, so a crash or an endless loop fails only that clause, and nothing is left behind.
 *
 * @example
 * ```ts
 * const results = await conform({ port: 'storage', module: './my-storage.ts' });
 * for (const { id, status } of results) console.log(id, status);
 * ```
 *
 * @throws `INVALID_ARGUMENT` if the module does not compile or load.
 * @see [Checking an adapter](manual:conformance)
 */
export async function conform(options: ConformOptions): Promise<ClauseResult[]> {
  const saved = options.replay === undefined ? undefined : await readSavedFailure(options.replay);
  const clauses = chosenClauses({ ...options, only: saved?.clause ?? options.only });
  const folder = await temporaryFolder();
  try {
    const specifier = await resolveAdapterModule(options.port, options.module, folder.path);
    return await checkEach(clauses, specifier, folder.path, options);
  } finally {
    await folder.remove();
  }
}

function chosenClauses({ port, profile, only }: ConformOptions): Clause<unknown>[] {
  const all = clausesOf(port, profile).map(({ clause }) => clause);
  const chosen = all.filter(({ id }) => only === undefined || id === only.toUpperCase());
  if (chosen.length > 0) return chosen;
  const ids = all.map(({ id }) => id);
  const ranges = [...new Set(ids.map((id) => id.replace(/\d+/, '')))].map((prefix) => {
    const own = ids.filter((id) => id.startsWith(prefix));
    return own.length === 1 ? own[0] : `${own[0]} to ${own.at(-1)}`;
  });
  const hint = port === 'scheduler' && !profile ? " A policy's clauses need --profile." : '';
  const problem = `There is no clause ${only} here. The suite has ${ranges.join(', ')}.${hint}`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}

async function checkEach(
  clauses: readonly Clause<unknown>[],
  specifier: string,
  folder: string,
  options: ConformOptions,
): Promise<ClauseResult[]> {
  const { port, profile, seed = 1, replay, soakMs = 0 } = options;
  const runner = new ClauseRunner(folder, options);
  const results = new Map<string, ClauseResult>();
  const requestOf = ({ id, isCostly }: Clause<unknown>): ClauseRequest => ({
    port,
    profile,
    specifier,
    id,
    seed,
    isCostly,
    replay,
  });

  const unreported = clauses.map(({ id }) => id);
  const costlyFirst = clauses.toSorted((a, b) => Number(b.isCostly ?? 0) - Number(a.isCostly ?? 0));
  await runner.checkAll(costlyFirst.map(requestOf), async (checked) => {
    results.set(checked.request.id, await resultOf(checked, options));
    while (results.has(unreported[0]!)) {
      const next = results.get(unreported.shift()!)!;
      options.onResult?.(next);
    }
  });

  const hasPassed = ({ id }: ClauseRequest): boolean => results.get(id)!.status === 'passed';
  const random = clauses.filter(({ given }) => given).map(requestOf);
  await runner.checkAll(withFreshSeeds(random, hasPassed, soakMs), async (checked) => {
    const { id } = checked.request;
    const result = await resultOf(checked, options);
    const { soakedSeeds = 0 } = results.get(id)!;
    if (hasPassed(checked.request)) results.set(id, { ...result, soakedSeeds: soakedSeeds + 1 });
  });
  return clauses.map(({ id }) => results.get(id)!);
}

/** Goes round the requests that still pass, each round with a new seed, until the time is up. */
function* withFreshSeeds(
  requests: readonly ClauseRequest[],
  hasPassed: (request: ClauseRequest) => boolean,
  durationMs: number,
): Generator<ClauseRequest, void> {
  const endMs = performance.now() + durationMs;
  while (requests.some(hasPassed)) {
    const seed = randomInt(2 ** 31);
    for (const request of requests) {
      if (performance.now() >= endMs) return;
      if (hasPassed(request)) yield { ...request, seed, isRandomOnly: true };
    }
  }
}

async function resultOf(
  { request, result, finding }: CheckedClause,
  { failuresFolder }: ConformOptions,
): Promise<ClauseResult> {
  const { port, profile, id, seed, isRandomOnly, replay } = request;
  function requirement(wanted: string): Requirement & { link: string } {
    const { clause } = clausesOf(port, profile).find((one) => one.clause.id === wanted)!;
    const { level, text, reason } = clause;
    return { id: wanted, level, text, reason, link: linkTo(wanted) };
  }
  if (result.status !== 'failed' || !finding) return { ...requirement(id), ...result };

  const { input, isSequence, breaks } = finding;
  const isWorthSaving = failuresFolder !== undefined && !replay && (isSequence || isRandomOnly);
  return {
    ...requirement(id),
    ...result,
    breaks: breaks === undefined ? undefined : requirement(breaks),
    seed: isRandomOnly ? seed : undefined,
    saved: isWorthSaving ? await saveFailure({ clause: id, seed, input }, failuresFolder) : replay,
  };
}
