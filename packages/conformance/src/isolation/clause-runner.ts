import { setTimeout as sleep } from 'node:timers/promises';
import { defaultDeadlineMs, IDLE_DEADLINE_MS, IsolatedRun } from '@howdah/isolation';
import { CLAUSE_PROGRAM } from '../programs.js';
import type { CheckedClause, ClauseFinding, ClauseRequest } from './clause-request.js';
import { writeInputFile } from './encoded-input.js';
import { shrinkCrash } from './shrink-crash.js';

/** The next clause starts after this long, so that clauses that wait do so in parallel. */
const START_NEXT_AFTER_MS = 500;
const MAX_PROCESSES = 8;
/** After this many clauses have timed out, the rest get a quarter of the deadline. */
const MAX_FULL_DEADLINES = 4;

/** Checks clauses, each in a process of its own, and several at once. */
export class ClauseRunner {
  private readonly runs = new Set<IsolatedRun>();
  /** One for each request that has not been answered. */
  private readonly checking = new Set<Promise<void>>();
  /** Whatever ends the run early, a signal or a module that cannot be loaded, goes through here. */
  private readonly stopper = new AbortController();
  private readonly signal: AbortSignal;
  private hangs = 0;

  /** @param folder - The processes' temporary folder. */
  constructor(
    private readonly folder: string,
    private readonly options: { readonly deadlineMs?: number; readonly signal?: AbortSignal },
  ) {
    this.signal = AbortSignal.any([this.stopper.signal, options.signal ?? this.stopper.signal]);
    this.signal.addEventListener('abort', () => {
      for (const run of this.runs) run.stop('It was stopped.');
    });
  }

  /** Resolves once all are checked. It takes the next request only when there is room for it. */
  async checkAll(
    requests: Iterable<ClauseRequest>,
    onChecked: (checked: CheckedClause) => Promise<void>,
  ): Promise<void> {
    for (const request of requests) {
      if (this.signal.aborted) break;
      const finished = this.start(request, onChecked);
      await Promise.race([finished, sleep(START_NEXT_AFTER_MS, undefined, { ref: false })]);
      if (this.checking.size === MAX_PROCESSES) await Promise.race(this.checking);
    }
    await Promise.all(this.checking);
    this.signal.throwIfAborted();
  }

  private start(
    request: ClauseRequest,
    onChecked: (checked: CheckedClause) => Promise<void>,
  ): Promise<void> {
    const finished: Promise<void> = this.checkAndShrink(request)
      .then((checked) => (this.signal.aborted ? undefined : onChecked(checked)))
      .catch((error: unknown) => this.stopper.abort(error))
      .finally(() => this.checking.delete(finished));
    this.checking.add(finished);
    return finished;
  }

  private async checkAndShrink(request: ClauseRequest): Promise<CheckedClause> {
    const checked = await this.check(request);
    const { result, finding, hasTimedOut } = checked;
    const isCrash = result.status === 'failed' && finding?.isSequence && !finding.isShrunk;
    // After a timeout, each shorter sequence that still fails would take a whole deadline too.
    if (!isCrash || hasTimedOut || request.inputFile) return checked;
    return shrinkCrash(checked, async (input) =>
      this.check({ ...request, inputFile: await writeInputFile(input, this.folder) }),
    );
  }

  private async check(request: ClauseRequest): Promise<CheckedClause> {
    this.signal.throwIfAborted();
    let finding: ClauseFinding | undefined;
    const onFinding = (latest: unknown): void => void (finding = latest as ClauseFinding);
    const deadlineMs = (): number => this.deadlineMs(request);
    const run = new IsolatedRun(CLAUSE_PROGRAM, request, this.folder, deadlineMs, onFinding);
    this.runs.add(run);
    const result = await run.finish().finally(() => this.runs.delete(run));
    if (run.hasTimedOut) this.hangs++;
    return { request, result, finding, hasTimedOut: run.hasTimedOut };
  }

  private deadlineMs({ isCostly }: ClauseRequest): number {
    // A costly clause would fail a shorter deadline, whatever the adapter does.
    const isFull = isCostly || this.hangs < MAX_FULL_DEADLINES;
    const usualMs = isFull ? defaultDeadlineMs() : IDLE_DEADLINE_MS / 4;
    return this.options.deadlineMs ?? usualMs;
  }
}
