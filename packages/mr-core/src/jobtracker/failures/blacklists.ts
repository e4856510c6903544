import type { Reporter } from '@howdah/contracts';
import type { TrackerSettings } from '../../control-settings.js';
import type { Tracker } from '../trackers.js';

/** A job that fails on this share of the trackers is more likely at fault than they are. */
const MAX_BARRED_SHARE = 0.25;
/** How far above the cluster's mean a host's faults must be. */
const FAULT_RATIO = 1.5;

/** The hosts on which one job's attempts keep failing. */
export class JobBlacklist {
  private readonly failures = new Map<string, number>();

  constructor(private readonly maxFailures: number) {}

  /** Counts a failure on `host`, and tells whether that was the one that lists it. */
  blame(host: string): boolean {
    const failures = (this.failures.get(host) ?? 0) + 1;
    this.failures.set(host, failures);
    return failures === this.maxFailures;
  }

  /** Whether `host` is listed. */
  has(host: string): boolean {
    return (this.failures.get(host) ?? 0) >= this.maxFailures;
  }

  /** Those of `trackers` that the job avoids: the listed ones, unless they are too many. */
  barred(trackers: readonly Tracker[]): Tracker[] {
    const listed = trackers.filter(({ host }) => this.has(host));
    const areFew = listed.length === 1 || listed.length < MAX_BARRED_SHARE * trackers.length;
    return areFew && listed.length < trackers.length ? listed : [];
  }
}

/** The trackers that job after job has had to avoid, and that so get no tasks for a while. */
export class ClusterBlacklist {
  /** Faults belong to one life of a TaskTracker: a restart clears them, and a partition does not. */
  private faults: { readonly life: string; readonly timeMs: number }[] = [];

  constructor(
    private readonly settings: TrackerSettings,
    private readonly report: Reporter,
  ) {}

  /** Notes that a job succeeded only by avoiding `tracker`. */
  blame({ profile }: Tracker, nowMs: number): void {
    this.faults.push({ life: profile.life, timeMs: nowMs });
  }

  /** Works out afresh which of the live `trackers` are blacklisted: at most half of them. */
  review(trackers: readonly Tracker[], nowMs: number): void {
    const { maxFaults, faultWindowMinutes } = this.settings;
    this.faults = this.faults.filter(({ timeMs }) => nowMs - timeMs < 60_000 * faultWindowMinutes);
    const counts = new Map<string, number>();
    for (const { life } of this.faults) counts.set(life, (counts.get(life) ?? 0) + 1);
    const faultsOf = ({ profile }: Tracker): number => counts.get(profile.life) ?? 0;
    const mean = trackers.reduce((sum, tracker) => sum + faultsOf(tracker), 0) / trackers.length;
    const worst = trackers
      .filter((tracker) => faultsOf(tracker) >= maxFaults && faultsOf(tracker) > FAULT_RATIO * mean)
      .sort((a, b) => faultsOf(b) - faultsOf(a))
      .slice(0, Math.floor(trackers.length / 2));

    for (const tracker of trackers) {
      if (tracker.isBlacklisted === worst.includes(tracker)) continue;
      tracker.isBlacklisted = !tracker.isBlacklisted;
      const faults = `${faultsOf(tracker)} jobs avoided it within ${faultWindowMinutes} minutes`;
      this.report({
        type: tracker.isBlacklisted ? 'tasktracker.blacklisted' : 'tasktracker.pardoned',
        host: tracker.host,
        reason: `${faults}, against a mean of ${mean.toFixed(1)} over ${trackers.length} trackers`,
      });
    }
  }
}
