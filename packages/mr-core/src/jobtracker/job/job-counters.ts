import type { CounterValue, Locality, TaskType } from '@howdah/contracts';
import { counterGroups, Counters } from '../../counters.js';
import type { AttemptInProgress } from './task-in-progress.js';

const localityCounters: Partial<Record<Locality, string>> = {
  'node-local': 'DATA_LOCAL_MAPS',
  'rack-local': 'RACK_LOCAL_MAPS',
};

/** A job's counters: the JobTracker's own, and those of the attempts that succeeded. */
export class JobCounters {
  private readonly totals: Counters;

  /** @param limit - The most counters that the job may have. */
  constructor(limit: number) {
    this.totals = new Counters(limit);
  }

  launched({ task, locality }: AttemptInProgress): void {
    this.count(`TOTAL_LAUNCHED_${plural(task.type)}`);
    if (localityCounters[locality]) this.count(localityCounters[locality]);
  }

  /** Counts the time for which an attempt held its slots. */
  ended({ task, slots, startedMs }: AttemptInProgress, nowMs: number): void {
    this.count(`SLOTS_MILLIS_${plural(task.type)}`, slots * Math.round(nowMs - startedMs));
  }

  /** Counts a task that has run out of attempts. */
  gaveUp(type: TaskType): void {
    this.count(`NUM_FAILED_${plural(type)}`);
  }

  /** Adds a winning attempt's counters. Throws if the job then has too many. */
  addWinner({ report }: AttemptInProgress): void {
    this.totals.addAll(report.counters);
  }

  /** Subtracts the counters of a winning attempt whose task has to run again. */
  subtractWinner({ report }: AttemptInProgress): void {
    this.totals.addAll(report.counters.map((counter) => ({ ...counter, value: -counter.value })));
  }

  /** The totals, with what `running` attempts have counted so far. */
  values(running: readonly AttemptInProgress[]): CounterValue[] {
    const current = new Counters(this.totals.limit).addAll(this.totals.values());
    try {
      for (const { task, report } of running) if (!task.winner) current.addAll(report.counters);
    } catch {
      // Too many counters is an error only once those attempts have succeeded.
    }
    return current.values();
  }

  private count(name: string, by = 1): void {
    this.totals.get(counterGroups.job, name).increment(by);
  }
}

function plural(type: TaskType): string {
  return `${type.toUpperCase()}S`;
}
