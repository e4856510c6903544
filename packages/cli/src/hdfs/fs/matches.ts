import { HowdahError } from '@howdah/contracts';
import { fsShell } from '@howdah/runtime-node';
import type { Session } from '../session.js';

/** A glob is read this far ahead, so that it does not match what the command itself then makes. */
const LOOK_AHEAD = 10_000;

/** What one argument names. */
export interface Matches {
  /** How many there are, up to the limit of the look ahead. */
  readonly count: number;
  /** The first, if there is one. */
  readonly first?: fsShell.Entry;
  /** All of them, once. */
  readonly entries: AsyncIterable<fsShell.Entry>;
}

/** How to read an argument. */
export interface MatchOptions {
  /** Where a bare path is; in HDFS by default. */
  readonly bare?: fsShell.BareScheme;
  /** Whether it is fine to match nothing. */
  readonly mayBeMissing?: boolean;
}

/**
 * The matches of one argument.
 * @throws `NOT_FOUND`
 */
export async function matchesOf(
  session: Session,
  text: string,
  { bare, mayBeMissing }: MatchOptions = {},
): Promise<Matches> {
  const pattern = await session.place(text, bare);
  const rest = fsShell.findMatches(pattern);
  const first: fsShell.Entry[] = [];
  for (let next; first.length < LOOK_AHEAD && !(next = await rest.next()).done;) {
    first.push(next.value);
  }
  if (first.length === 0 && !mayBeMissing) {
    const problem = `Cannot access ${fsShell.uriOf(pattern)}: No such file or directory.`;
    throw new HowdahError('NOT_FOUND', problem);
  }
  async function* entries(): AsyncGenerator<fsShell.Entry> {
    yield* first;
    yield* rest;
  }
  return { count: first.length, first: first[0], entries: entries() };
}

/** Does `work` on each match of each argument, and goes on after a failure. */
export function eachMatch(
  session: Session,
  texts: readonly string[],
  work: (entry: fsShell.Entry) => Promise<unknown>,
  options?: MatchOptions,
): Promise<void> {
  return session.each(texts, async (text) =>
    session.each((await matchesOf(session, text, options)).entries, work),
  );
}
