import type { RecordRange, Skipping } from '@howdah/contracts';

/** What a task's first attempt in skipping mode knows. */
export const NOTHING_LEARNT: Skipping = { bad: [], suspect: [] };

/** What a failure has taught. */
export interface Lesson {
  /** What the next attempt knows. */
  readonly skipping: Skipping;
  /** The same, for people. */
  readonly reason: string;
}

/**
 * Learns from an attempt that died among `records`, unless that is no news. A range of at most
 * `maxSkip` is skipped from now on. A longer one is walked record by record, so that a bad record
 * costs two attempts at most.
 */
export function learn(known: Skipping, records: RecordRange, maxSkip: number): Lesson | undefined {
  const { start, end } = records;
  const list = end - start <= maxSkip ? 'bad' : 'suspect';
  const covers = (range: RecordRange): boolean => range.start <= start && end <= range.end;
  if (end <= start || known[list].some(covers)) return undefined;
  const ranges = [...known[list], records].sort((a, b) => a.start - b.start);
  const which = end - start === 1 ? `record ${start}` : `records ${start} to ${end - 1}`;
  const next = list === 'bad' ? `skips ${which}` : `takes ${which} one by one`;
  return { skipping: { ...known, [list]: ranges }, reason: `the next attempt ${next}` };
}
