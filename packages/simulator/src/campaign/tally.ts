import type { Finding, Outcome } from './play.js';
import { countPaths, RECOVERY_PATHS } from './recovery-paths.js';

/** What a campaign keeps of one run. It is plain data, so it can pass between threads. */
export interface RunSummary extends Omit<Outcome, 'events'> {
  /** Its seed. */
  readonly seed: number;
  /** How many events it had. */
  readonly events: number;
  /** How often it took each of the {@link RECOVERY_PATHS}. */
  readonly paths: readonly number[];
}

/** The totals of some runs. */
export interface CampaignReport {
  /** How many runs. */
  readonly runs: number;
  /** How many faults struck. */
  readonly faults: number;
  /** How many events there were. */
  readonly events: number;
  /** How much virtual time passed. */
  readonly simulatedMs: number;
  /** Each recovery path, with how many runs took it, and how often in all. */
  readonly paths: readonly { clause: string; name: string; runs: number; times: number }[];
  /** What the checkers found, the lowest seed first. */
  readonly failures: readonly (Finding & { readonly seed: number })[];
}

/** What a campaign keeps of one run. */
export function summarise(seed: number, { events, ...outcome }: Outcome): RunSummary {
  return { seed, ...outcome, events: events.length, paths: countPaths(events) };
}

/** Adds runs up. The order in which they come makes no difference. */
export class Tally {
  private readonly totals = { runs: 0, faults: 0, events: 0, simulatedMs: 0 };
  private readonly paths = RECOVERY_PATHS.map(({ clause, name }) => ({
    clause,
    name,
    runs: 0,
    times: 0,
  }));
  private readonly failures: CampaignReport['failures'][number][] = [];

  /** Takes in a run. */
  add(run: RunSummary): void {
    const { totals } = this;
    totals.runs++;
    totals.faults += run.faults;
    totals.events += run.events;
    // Whole numbers, since a sum of fractions depends on its order.
    totals.simulatedMs += Math.floor(run.simulatedMs);
    for (const [index, path] of this.paths.entries()) {
      path.times += run.paths[index]!;
      path.runs += Math.sign(run.paths[index]!);
    }
    if (run.finding) this.failures.push({ seed: run.seed, ...run.finding });
  }

  /** The totals so far. */
  report(): CampaignReport {
    const paths = this.paths.map((path) => ({ ...path }));
    return { ...this.totals, paths, failures: this.failures.toSorted((a, b) => a.seed - b.seed) };
  }
}
