/**
 * Hadoop's patterns for file names: `*`, `?`, `[a-z]`, `[^a]` and `{a,b}`, with `\` to escape.
 *
 * @module
 */
import picomatch from 'picomatch/posix.js';

/** Whether `text` holds any of the syntax of a glob. */
export function isGlob(text: string): boolean {
  return /[*?[{\\]/.test(text);
}

/** Tests names against one name of a glob. */
export function globMatcher(glob: string): (name: string) => boolean {
  // Hadoop's globs have no groups, so these are ordinary characters, as in `notes (1)*`.
  const escaped = glob.replace(/\\.|[()|+"]/gs, (found) =>
    found.length === 1 ? `\\${found}` : found,
  );
  return picomatch(escaped, { dot: true, noextglob: true, nonegate: true, flags: 's' });
}
