import { HowdahError } from '@howdah/contracts';
import { NoSuchDirectory } from '@howdah/fs-local';
import * as fsShell from '@howdah/fs-shell';
import type { Session } from '../session.js';
import { usageError } from '../verbs.js';

/** A glob is read this far ahead, so that it does not match what the command itself then makes. */
const LOOK_AHEAD = 10_000;

/** What one argument names. */
export interface Matches {
  /** How many there are, up to `LOOK_AHEAD`. */
  readonly count: number;
  readonly first?: fsShell.Entry;
  /** The first `count` matches. */
  readonly counted: readonly fsShell.Entry[];
  /** All the matches. It can be iterated only once. */
  readonly entries: AsyncIterable<fsShell.Entry>;
}

/** How to read an argument. */
export interface MatchOptions {
  /** Where a bare path is; in HDFS by default. */
  readonly bare?: fsShell.BareScheme;
  /** Whether it is fine to match nothing. */
  readonly mayBeMissing?: boolean;
  /** Whether the matches are to be removed or moved. */
  readonly removes?: boolean;
  /** Whether to keep a match whose leading `.` or `_` only a wildcard has matched. */
  readonly accepts?: (hidden: fsShell.Entry) => boolean;
}

/**
 * The matches of one argument.
 * @throws `NOT_FOUND`; `INVALID_ARGUMENT` for the removal of `.` or `..`.
 */
export async function matchesOf(
  session: Session,
  text: string,
  options: MatchOptions = {},
): Promise<Matches> {
  if (options.removes && /(^|\/|^file:|^hdfs:)\.\.?\/*$/.test(text)) {
    throw usageError(
      `Refusing to remove or move ${text}: it ends in . or .. Write the folder's own name.`,
    );
  }
  const rest = find(session, text, options);
  const first: fsShell.Entry[] = [];
  for (let next; first.length < LOOK_AHEAD && !(next = await rest.next()).done;) {
    first.push(next.value);
  }
  async function* entries(): AsyncGenerator<fsShell.Entry> {
    yield* first;
    yield* rest;
  }
  return { count: first.length, first: first[0], counted: first, entries: entries() };
}

async function* find(
  session: Session,
  text: string,
  { bare, mayBeMissing, removes, accepts }: MatchOptions,
): AsyncGenerator<fsShell.Entry, void> {
  const pattern = await session.place(text, bare).catch((error: unknown) => {
    if (!mayBeMissing || !(error instanceof NoSuchDirectory)) throw error;
  });
  if (!pattern) return;
  // To the system, a final slash asks for a directory, and for a link's target in place of the link.
  const needsDirectory = pattern.volume.scheme === 'file' && /\/\.?$/.test(text);
  let isFound = false;
  for await (const entry of fsShell.findMatches(pattern, accepts)) {
    if (needsDirectory && entry.type !== 'directory') continue;
    isFound = true;
    if (!needsDirectory || !removes || !entry.isLink) yield entry;
    else {
      const advice = "Leave out the final / for the link, or write the folder's own name.";
      session.fail(usageError(`${fsShell.uriOf(entry)} is a link to a folder. ${advice}`));
    }
  }
  if (!isFound && !mayBeMissing) throw notFound(pattern);
}

function notFound(place: fsShell.Place): HowdahError {
  const problem = `Cannot access ${fsShell.uriOf(place)}: No such file or directory.`;
  return new HowdahError('NOT_FOUND', problem);
}

/** Does `work` on each match of each argument, and goes on after a failure. */
export function eachMatch(
  session: Session,
  texts: readonly string[],
  work: (entry: fsShell.Entry) => Promise<unknown>,
): Promise<void> {
  return session.each(texts, async (text) =>
    session.each((await matchesOf(session, text)).entries, work),
  );
}

/**
 * The same, for work that removes. All arguments are looked up first: once `a[1]` has gone, a later
 * `a[1]/b` would be a glob, and match `a1/b`.
 */
export async function removeEachMatch(
  session: Session,
  texts: readonly string[],
  remove: (entry: fsShell.Entry) => Promise<unknown>,
  options: MatchOptions = {},
): Promise<void> {
  const found: Matches[] = [];
  await session.each(texts, async (text) =>
    found.push(await matchesOf(session, text, { ...options, removes: true })),
  );
  await session.each(found, async ({ first, entries }) => {
    let isAnyLeft = false;
    await session.each(entries, async (entry) => {
      // An earlier argument may have removed it.
      if (found.length > 1 && !(await fsShell.entryAt(entry))) return;
      isAnyLeft = true;
      await remove(entry);
    });
    if (first && !isAnyLeft && !options.mayBeMissing) throw notFound(first);
  });
}
