import { setTimeout as sleep } from 'node:timers/promises';
import { HowdahError } from '@howdah/contracts';
import { temporaryFolder } from '@howdah/processes';
import type { Requirement } from '../clause.js';
import { CLAUSE_PROGRAM } from '../clause-program.js';
import { defaultDeadlineMs, IDLE_DEADLINE_MS, IsolatedRun, type Verdict } from '@howdah/isolation';
import { linkTo } from '../links.js';
import { clausesOf, resolveCandidate, type PortName } from '../ports.js';
import type { SchedulerProfile } from '../scheduler/index.js';
import type { ClauseOrder } from './clause-order.js';

/** A clause that takes longer than this is not waited for, so that hanging ones hang together. */
const HEAD_START_MS = 500;
const MAX_PROCESSES = 8;
/** After this many clauses have met the deadline, the rest get a quarter of it. */
const MAX_PATIENT_HANGS = 4;

/** Which module to try, and how. */
export interface ConformOptions {
  /** What it claims to be. */
  readonly port: PortName;
  /** One of ours by name, a file, or an installed package. */
  readonly module: string;
  /** Chooses the random inputs; 1 by default. */
  readonly seed?: number;
  /** A policy to hold a scheduler to as well. */
  readonly profile?: SchedulerProfile;
  /** The id of the only clause to try. */
  readonly only?: string;
  /** How long one trial may take. By default 20 s, and longer on a busy machine. */
  readonly deadlineMs?: number;
  /** Takes each result in the order of the clauses, as soon as it is known. */
  readonly onResult?: (result: ClauseResult) => void;
  /** Stops it. */
  readonly signal?: AbortSignal;
}

/** A clause, where to read it, and the verdict on it. */
export type ClauseResult = Requirement & { readonly link: string } & Verdict;

/**
 * Tries a module against its port's whole suite, as `howdah conform` does. Each clause gets a process
 * of its own, so nothing that the candidate does can stop the others, and nothing is left behind.
 * @throws `INVALID_ARGUMENT` if the module does not compile or load.
 */
export async function conform(options: ConformOptions): Promise<ClauseResult[]> {
  const clauses = chosenClauses(options);
  const folder = await temporaryFolder();
  try {
    const specifier = await resolveCandidate(options.port, options.module, folder.path);
    return await tryEach(clauses, specifier, folder.path, options);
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

async function tryEach(
  clauses: readonly Requirement[],
  specifier: string,
  folder: string,
  { port, profile, seed = 1, ...options }: ConformOptions,
): Promise<ClauseResult[]> {
  const running = new Map<IsolatedRun, Promise<void>>();
  const results: ClauseResult[] = [];
  let [told, hangs] = [0, 0];
  // Whatever ends the run early, a signal or a module that cannot be loaded, goes through here.
  const failer = new AbortController();
  const signal = AbortSignal.any([failer.signal, options.signal ?? failer.signal]);
  signal.addEventListener('abort', () => running.forEach((_, run) => run.stop('It was stopped.')));
  const deadlineMs = (): number =>
    options.deadlineMs ?? (hangs < MAX_PATIENT_HANGS ? defaultDeadlineMs() : IDLE_DEADLINE_MS / 4);

  async function finish(run: IsolatedRun, index: number): Promise<void> {
    const { id, level, text, reason } = clauses[index]!;
    results[index] = { id, level, text, reason, link: linkTo(id), ...(await run.finish()) };
    if (run.isOverdue) hangs++;
    for (; results[told] && !signal.aborted; told++) options.onResult?.(results[told]!);
  }

  for (const [index, { id }] of clauses.entries()) {
    if (running.size === MAX_PROCESSES) await Promise.race(running.values());
    if (signal.aborted) break;
    const order: ClauseOrder = { port, profile, specifier, id, seed };
    const run = new IsolatedRun(CLAUSE_PROGRAM, order, folder, deadlineMs);
    const finished = finish(run, index)
      .catch((error: unknown) => failer.abort(error))
      .finally(() => running.delete(run));
    running.set(run, finished);
    await Promise.race([finished, sleep(HEAD_START_MS, undefined, { ref: false })]);
  }
  await Promise.all(running.values());
  signal.throwIfAborted();
  return results;
}
