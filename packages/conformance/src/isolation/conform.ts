import { setTimeout as sleep } from 'node:timers/promises';
import { HowdahError } from '@howdah/contracts';
import {
  defaultDeadlineMs,
  IDLE_DEADLINE_MS,
  IsolatedRun,
  type IsolatedResult,
} from '@howdah/isolation';
import { temporaryFolder } from '@howdah/processes';
import type { Requirement } from '../clause.js';
import { CLAUSE_PROGRAM } from '../clause-program.js';
import { linkTo } from '../links.js';
import { clausesOf, resolveAdapterModule, type PortName } from '../ports.js';
import type { SchedulerProfile } from '../scheduler/suite.js';
import type { ClauseRequest } from './clause-request.js';

/** The next clause starts after this long, so that clauses that hang wait for their deadlines in parallel. */
const START_NEXT_AFTER_MS = 500;
const MAX_PROCESSES = 8;
/** After this many clauses have timed out, the rest get a quarter of it. */
const MAX_FULL_DEADLINES = 4;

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
  /** How long one trial may take. By default 20 s, and longer on a busy machine. */
  readonly deadlineMs?: number;
  /** Called with each result in the order of the clauses, as soon as it is known. */
  readonly onResult?: (result: ClauseResult) => void;
  /** Aborting it kills every process, and `conform` then rejects with its reason. */
  readonly signal?: AbortSignal;
}

/** A clause, the URL of its place in the spec, and its result. */
export type ClauseResult = Requirement & { readonly link: string } & IsolatedResult;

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
  const clauses = chosenClauses(options);
  const folder = await temporaryFolder();
  try {
    const specifier = await resolveAdapterModule(options.port, options.module, folder.path);
    return await checkEach(clauses, specifier, folder.path, options);
  } finally {
    await folder.remove();
  }
}

function chosenClauses({ port, profile, only }: ConformOptions): Requirement[] {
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
  clauses: readonly Requirement[],
  specifier: string,
  folder: string,
  { port, profile, seed = 1, ...options }: ConformOptions,
): Promise<ClauseResult[]> {
  const running = new Map<IsolatedRun, Promise<void>>();
  const results: ClauseResult[] = [];
  let [reported, hangs] = [0, 0];
  // Whatever ends the run early, a signal or a module that cannot be loaded, goes through here.
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, options.signal ?? stopper.signal]);
  signal.addEventListener('abort', () => running.forEach((_, run) => run.stop('It was stopped.')));
  const deadlineMs = (): number =>
    options.deadlineMs ?? (hangs < MAX_FULL_DEADLINES ? defaultDeadlineMs() : IDLE_DEADLINE_MS / 4);

  async function finish(run: IsolatedRun, index: number): Promise<void> {
    const { id, level, text, reason } = clauses[index]!;
    results[index] = { id, level, text, reason, link: linkTo(id), ...(await run.finish()) };
    if (run.hasTimedOut) hangs++;
    for (; results[reported] && !signal.aborted; reported++) options.onResult?.(results[reported]!);
  }

  for (const [index, { id }] of clauses.entries()) {
    if (running.size === MAX_PROCESSES) await Promise.race(running.values());
    if (signal.aborted) break;
    const request: ClauseRequest = { port, profile, specifier, id, seed };
    const run = new IsolatedRun(CLAUSE_PROGRAM, request, folder, deadlineMs);
    const finished = finish(run, index)
      .catch((error: unknown) => stopper.abort(error))
      .finally(() => running.delete(run));
    running.set(run, finished);
    await Promise.race([finished, sleep(START_NEXT_AFTER_MS, undefined, { ref: false })]);
  }
  await Promise.all(running.values());
  signal.throwIfAborted();
  return results;
}
