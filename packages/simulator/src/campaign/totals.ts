import type { Finding, RunResult } from './play.js';
import { countPaths, RECOVERY_PATHS } from './recovery-paths.js';

/** What a campaign keeps of one run. It is plain data, so it can pass between threads. */
export interface RunSummary extends Omit<RunResult, 'events'> {
  readonly seed: number;
  readonly events: number;
  /** How often it took each of the {@link RECOVERY_PATHS}. */
  readonly paths: readonly number[];
}

/** The totals of a campaign, as `howdah sim --json` prints them. */
export interface CampaignReport {
  readonly runs: number;
  /** How many faults were injected. */
  readonly faults: number;
  readonly events: number;
  readonly simulatedMs: number;
  /** Each recovery path, with how many runs took it, and how often in all. */
  readonly paths: readonly { clause: string; name: string; runs: number; times: number }[];
  /** What the checkers found, the lowest seed first. */
  readonly failures: readonly (Finding & { readonly seed: number })[];
}

/** Replaces a run's events by their number, and by the counts of its recovery paths. */
export function summarise(seed: number, { events, ...result }: RunResult): RunSummary {
  return { seed, ...result, events: events.length, paths: countPaths(events) };
}

/** Adds up the runs of a campaign. The totals do not depend on the order of the runs. */
export class CampaignTotals {
  private readonly totals = { runs: 0, faults: 0, events: 0, simulatedMs: 0 };
  private readonly paths = RECOVERY_PATHS.map(({ clause, name }) => ({
    clause,
    name,
    runs: 0,
    times: 0,
  }));
  private readonly failures: CampaignReport['failures'][number][] = [];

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

  report(): CampaignReport {
    const paths = this.paths.map((path) => ({ ...path }));
    return { ...this.totals, paths, failures: this.failures.toSorted((a, b) => a.seed - b.seed) };
  }
}
