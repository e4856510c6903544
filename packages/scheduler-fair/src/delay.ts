import type { Candidate, JobId, JobProfile, Locality } from '@howdah/contracts';

/** What is remembered of a job. */
interface Wait {
  /** The locality of its last map. */
  readonly level: Locality;
  /** When it first skipped a slot after that map. */
  sinceMs?: number;
}

/**
 * Delay scheduling (Zaharia and others, EuroSys 2010): the next job skips a slot that is far from its
 * input, since a nearer slot will probably be free soon. The wait is measured in time, not in
 * heartbeats, because heartbeats come in bursts.
 */
export class LocalityDelay {
  private readonly waits = new Map<JobId, Wait>();

  constructor(
    private readonly nodeDelayMs: number,
    private readonly rackDelayMs: number,
  ) {}

  /** Whether a job should skip this task for now. The first time that it does, its wait begins. */
  shouldWait(job: JobId, candidate: Candidate, nowMs: number): boolean {
    if (isExempt(candidate)) return false;
    const wait = this.waits.get(job) ?? { level: 'node-local' };
    // A job that has already accepted a distance does not wait for that distance again.
    const dueMs = this.delayFor(candidate.locality) - this.delayFor(wait.level);
    if (nowMs - (wait.sinceMs ?? nowMs) >= dueMs) return false;
    wait.sinceMs ??= nowMs;
    this.waits.set(job, wait);
    return true;
  }

  /** Records a launch. Returns the last part of its reason, which says how near its input is. */
  noteLaunch(job: JobId, candidate: Candidate, nowMs: number): string {
    const { locality } = candidate;
    if (isExempt(candidate)) return LOCALITY_REASONS[locality];
    const waitedMs = nowMs - (this.waits.get(job)?.sinceMs ?? nowMs);
    this.waits.set(job, { level: locality });
    return (
      LOCALITY_REASONS[locality] +
      (waitedMs > 0 ? `, after a wait of ${Math.round(waitedMs)} ms` : '')
    );
  }

  /** Forgets the jobs that have ended. */
  keepOnly(jobs: readonly JobProfile[]): void {
    const alive = new Set(jobs.map(({ id }) => id));
    for (const id of this.waits.keys()) if (!alive.has(id)) this.waits.delete(id);
  }

  private delayFor(locality: Locality): number {
    if (locality === 'off-switch') return this.nodeDelayMs + this.rackDelayMs;
    return locality === 'rack-local' ? this.nodeDelayMs : 0;
  }
}

const LOCALITY_REASONS: Readonly<Record<Locality, string>> = {
  'node-local': '; its input is on this node',
  'rack-local': '; its input is on this rack',
  'off-switch': '; its input is on another rack',
  anywhere: '',
};

/**
 * A retry or a speculative attempt is late already, and may not be allowed on the nodes with its
 * input.
 */
function isExempt({ locality, isRetry = false, isSpeculative = false }: Candidate): boolean {
  return locality === 'anywhere' || isRetry || isSpeculative;
}
