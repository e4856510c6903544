import { setTimeout as sleep } from 'node:timers/promises';
import {
  defaultDeadlineMs,
  IDLE_DEADLINE_MS,
  IsolatedRun,
  type IsolatedResult,
} from '@howdah/isolation';
import { CLAUSE_PROGRAM } from '../programs.js';
import type { ClauseFinding, ClauseRequest } from './clause-request.js';

/** The next clause starts after this long, so that clauses that wait do so in parallel. */
const START_NEXT_AFTER_MS = 500;
const MAX_PROCESSES = 8;
/** After this many clauses have timed out, the rest get a quarter of the deadline. */
const MAX_FULL_DEADLINES = 4;

/** What became of a request. `finding` is absent if no trial began. */
export interface CheckedClause {
  readonly request: ClauseRequest;
  readonly result: IsolatedResult;
  readonly finding?: ClauseFinding;
}

/** Checks clauses, each in a process of its own, and several at once. */
export class ClauseRunner {
  private readonly running = new Map<IsolatedRun, Promise<void>>();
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
      for (const run of this.running.keys()) run.stop('It was stopped.');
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
      if (this.running.size === MAX_PROCESSES) await Promise.race(this.running.values());
    }
    await Promise.all(this.running.values());
    this.signal.throwIfAborted();
  }

  private start(
    request: ClauseRequest,
    onChecked: (checked: CheckedClause) => Promise<void>,
  ): Promise<void> {
    let finding: ClauseFinding | undefined;
    const onFinding = (latest: unknown): void => void (finding = latest as ClauseFinding);
    const deadlineMs = (): number => this.deadlineMs(request);
    const run = new IsolatedRun(CLAUSE_PROGRAM, request, this.folder, deadlineMs, onFinding);
    const finished = run
      .finish()
      .then(async (result) => {
        if (run.hasTimedOut) this.hangs++;
        if (!this.signal.aborted) await onChecked({ request, result, finding });
      })
      .catch((error: unknown) => this.stopper.abort(error))
      .finally(() => this.running.delete(run));
    this.running.set(run, finished);
    return finished;
  }

  private deadlineMs({ isCostly }: ClauseRequest): number {
    // A costly clause would fail a shorter deadline, whatever the adapter does.
    const isFull = isCostly || this.hangs < MAX_FULL_DEADLINES;
    const usualMs = isFull ? defaultDeadlineMs() : IDLE_DEADLINE_MS / 4;
    return this.options.deadlineMs ?? usualMs;
  }
}
