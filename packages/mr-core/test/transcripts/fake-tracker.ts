import {
  firstReport,
  hasEnded,
  type AttemptReport,
  type Heartbeat,
  type HeartbeatResponse,
  type TrackerProfile,
} from '../../src/protocols.js';

/** Writes the ids in `text` as transcripts do: `job1`, the task `m0`, and its attempt `m0_1`. */
export function shorten(text: string): string {
  return text
    .replace(/(?:task|attempt)_\d+_\d+_([mr])_0*(\d+)/g, '$1$2')
    .replace(/job_\d+_0*(\d+)/g, 'job$1');
}

/** A TaskTracker that runs nothing. Its attempts change only when the transcript says so. */
export class FakeTracker {
  private responseId = 0;
  private unanswered?: Heartbeat;
  /** By their short ids. */
  private readonly attempts = new Map<string, AttemptReport>();
  private readonly jobs = new Set<string>();

  constructor(readonly profile: TrackerProfile) {}

  /** Like a real tracker, it sends the same heartbeat until that is answered. */
  nextHeartbeat({ 'cannot-copy': copies, ...changes }: Record<string, string>): Heartbeat {
    for (const [id, change] of Object.entries(changes))
      this.attempts.set(id, { ...this.reportOf(id), ...parseChange(change) });
    return (this.unanswered ??= {
      tracker: this.profile,
      responseId: this.responseId,
      attempts: [...this.attempts.values()],
      fetchFailures: copies?.split(',').map((copy) => this.fetchFailure(copy)) ?? [],
      jobs: [...this.jobs],
    });
  }

  receive({ responseId, actions }: HeartbeatResponse): void {
    for (const report of this.unanswered.attempts)
      if (hasEnded(report)) this.attempts.delete(shorten(report.attempt));
    this.unanswered = undefined;
    this.responseId = responseId;
    if (responseId === 0) {
      this.attempts.clear();
      this.jobs.clear();
    }
    for (const action of actions) {
      if (action.kind === 'KILL_JOB') this.jobs.delete(action.job);
      if (action.kind !== 'LAUNCH_TASK') continue;
      const { job, attempt } = action.task;
      this.jobs.add(job);
      this.attempts.set(shorten(attempt), firstReport(attempt));
    }
  }

  private reportOf(id: string): AttemptReport {
    const report = this.attempts.get(id);
    if (!report) throw new Error(`${id} is not running on ${this.profile.host}.`);
    return report;
  }

  /** From `r0_0:m1_0`. */
  private fetchFailure(copy: string): Heartbeat['fetchFailures'][number] {
    const [reduceId, mapId] = copy.split(':');
    const reduce = this.reportOf(reduceId).attempt;
    const [partition, sequence] = mapId.slice(1).split('_');
    const map = reduce.replace(/_r_.*/, `_m_${partition.padStart(6, '0')}_${sequence}`);
    return { reduce, map, reason: 'No answer.' };
  }
}

function parseChange(change: string): Partial<AttemptReport> {
  if (change.endsWith('%')) return { progress: parseInt(change) / 100 };
  const [state, detail = '0'] = change.split(':') as [AttemptReport['state'], string?];
  if (state === 'SUCCEEDED') return { state, progress: 1, mapOutputChecksum: Number(detail) };
  if (state !== 'FAILED') return { state };
  if (detail === 'unavailable') return { state, diagnostics: 'No DataNode.', isOutage: true };
  if (detail === 'permanent') return { state, diagnostics: 'Bad input.', isPermanent: true };
  return { state, diagnostics: 'It threw an error.' };
}
