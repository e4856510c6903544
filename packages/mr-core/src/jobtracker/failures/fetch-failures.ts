import type { AttemptInProgress, Verdict } from '../job/attempt-in-progress.js';

/** Copies must have been failing for this long, so that one broken connection reruns nothing. */
const GRACE_MS = 700;

/** The failed copies of one map's output. */
interface Case {
  readonly map: AttemptInProgress;
  readonly sinceMs: number;
  /** The hosts from which it could not be copied. */
  readonly witnesses: Set<string>;
  complaints: number;
  /** Whether its tracker sent heartbeats while copies were failing. */
  wasAlive: boolean;
}

/** Who is to blame for failed copies. */
export interface Finding extends Verdict {
  /** A map whose output is lost, or a reduce that is cut off. */
  readonly culprit: AttemptInProgress;
}

/**
 * Tells a lost map output from a reduce that is cut off. A failed copy has two ends, and the fault
 * is taken to be the map's, unless the reduce is alone in failing to reach two live hosts.
 */
export class FetchFailures {
  private readonly cases = new WeakMap<AttemptInProgress, Case>();
  /** For each reduce, a case against each other host that it has failed to reach more than once. */
  private readonly accused = new WeakMap<AttemptInProgress, Map<string, Case>>();

  /** Takes in that `reduce` could not copy the output of `map`, and names a culprit if it can. */
  judge(
    reduce: AttemptInProgress,
    map: AttemptInProgress,
    problem: string,
    nowMs: number,
  ): Finding | undefined {
    const { sinceMs, wasAlive } = this.file(reduce, map, nowMs);
    if (nowMs - sinceMs < GRACE_MS) return undefined;

    const unreached = [...(this.accused.get(reduce)?.values() ?? [])]
      .filter(({ wasAlive, witnesses }) => wasAlive && witnesses.size === 1)
      .map(({ map }) => map.tracker.host);
    if (unreached.length >= 2) {
      const reason = `It cannot copy from ${unreached.join(' or ')}, which are alive. ${problem}`;
      return { culprit: reduce, state: 'FAILED', reason, excuse: 'shuffle' };
    }
    const reason = `${reduce.attempt} cannot copy its output from ${map.tracker.host}. ${problem}`;
    return { culprit: map, state: wasAlive ? 'FAILED' : 'KILLED', reason, excuse: 'shuffle' };
  }

  private file(reduce: AttemptInProgress, map: AttemptInProgress, nowMs: number): Case {
    const { host, lastHeardMs } = map.tracker;
    const open = this.cases.get(map) ?? {
      map,
      sinceMs: nowMs,
      witnesses: new Set(),
      complaints: 0,
      wasAlive: false,
    };
    this.cases.set(map, open);
    open.witnesses.add(reduce.tracker.host);
    open.wasAlive = lastHeardMs > open.sinceMs;
    if (++open.complaints > 1 && host !== reduce.tracker.host) {
      this.accused.set(
        reduce,
        (this.accused.get(reduce) ?? new Map<string, Case>()).set(host, open),
      );
    }
    return open;
  }
}
