import type { Candidate, JobId, JobProfile, Locality } from '@howdah/contracts';

/** What is remembered of a job. */
interface Wait {
  /** The locality of its last map. */
  readonly level: Locality;
  /** When it was first passed over since that map. */
  sinceMs?: number;
}

/**
 * Delay scheduling (Zaharia and others, EuroSys 2010): a job whose turn it is lets a slot go by if its
 * input is far, since a nearer one will probably come free soon. The wait is counted in time, for
 * heartbeats come in bursts.
 */
export class LocalityDelay {
  private readonly waits = new Map<JobId, Wait>();

  constructor(
    private readonly nodeDelayMs: number,
    private readonly rackDelayMs: number,
  ) {}

  /** Whether a job should pass up this task. The first time that it does, its wait begins. */
  passesUp(job: JobId, candidate: Candidate, nowMs: number): boolean {
    if (isExempt(candidate)) return false;
    const wait = this.waits.get(job) ?? { level: 'node-local' };
    // A job that has already settled for less does not wait for the same again.
    const dueMs = this.delayFor(candidate.locality) - this.delayFor(wait.level);
    if (nowMs - (wait.sinceMs ?? nowMs) >= dueMs) return false;
    wait.sinceMs ??= nowMs;
    this.waits.set(job, wait);
    return true;
  }

  /** Notes a launch, and says how near its input is, to end a reason with. */
  noteLaunch(job: JobId, candidate: Candidate, nowMs: number): string {
    const { locality } = candidate;
    if (isExempt(candidate)) return PLACES[locality];
    const waitedMs = nowMs - (this.waits.get(job)?.sinceMs ?? nowMs);
    this.waits.set(job, { level: locality });
    return PLACES[locality] + (waitedMs > 0 ? `, after a wait of ${Math.round(waitedMs)} ms` : '');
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

const PLACES: Readonly<Record<Locality, string>> = {
  'node-local': '; its input is on this node',
  'rack-local': '; its input is on this rack',
  'off-switch': '; its input is on another rack',
  anywhere: '',
};

/** A retry and a race are late already, and may be barred from the nodes that have their input. */
function isExempt({ locality, isRetry = false, isSpeculative = false }: Candidate): boolean {
  return locality === 'anywhere' || isRetry || isSpeculative;
}
