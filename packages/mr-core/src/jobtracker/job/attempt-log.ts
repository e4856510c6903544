import type { AttemptId, AttemptState } from '@howdah/contracts';
import type { AttemptRecord } from '../../admin-protocol.js';
import type { AttemptFailure } from '../../protocols.js';
import type { AttemptInProgress } from './task-in-progress.js';

const MAX_RECORDS = 100_000;
const MAX_LISTED_FAILURES = 20;
const MAX_EXPLAINED_RECORDS = 1000;
const MAX_EXPLANATION_LENGTH = 1000;
const MAX_REASON_LENGTH = 160;

/** What a job remembers of its attempts, for its user and its history. All of it is bounded. */
export class AttemptLog {
  /** The first attempts that failed, with their whole diagnostics. */
  readonly failures: AttemptFailure[] = [];
  private readonly byId = new Map<AttemptId, AttemptRecord>();
  private explained = 0;

  /** The attempts, in the order in which they were launched. */
  records(): AttemptRecord[] {
    return [...this.byId.values()];
  }

  /** Records a new attempt. `reason` is the scheduler's. */
  started(
    { attempt, task, tracker, locality, startedMs }: AttemptInProgress,
    reason: string,
  ): void {
    if (this.byId.size >= MAX_RECORDS) return;
    const { host } = tracker;
    this.byId.set(attempt, {
      attempt,
      type: task.type,
      host,
      locality,
      reason: reason.slice(0, MAX_REASON_LENGTH),
      state: 'RUNNING',
      startedMs,
    });
  }

  /** Records how an attempt ended, or that a successful one must run again. */
  ended(ended: AttemptInProgress, state: AttemptState, nowMs: number, diagnostics = ''): void {
    const { attempt, tracker } = ended;
    if (state === 'FAILED' && this.failures.length < MAX_LISTED_FAILURES) {
      this.failures.push({ attempt, host: tracker.host, diagnostics });
    }
    const record = this.byId.get(attempt);
    if (!record) return;
    const isExplained = diagnostics !== '' && this.explained++ < MAX_EXPLAINED_RECORDS;
    this.byId.set(attempt, {
      finishedMs: nowMs,
      ...record,
      state,
      diagnostics: isExplained ? diagnostics.slice(0, MAX_EXPLANATION_LENGTH) : undefined,
    });
  }
}
