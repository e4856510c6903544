import type { FileChange } from '../node-fs/file-changes.js';

/** Asks a second process to kill itself at the next point inside a call that has not been tried. */
export interface PointSearch {
  /** The points at which earlier processes were killed. */
  readonly tried: readonly string[];
  /** Whether one method is being searched closely. If not, a point counts once for all methods. */
  readonly isOneMethod: boolean;
}

/** A point is known by this many of the latest changes, so a loop has only a few. */
const HISTORY_LENGTH = 3;

/** How much of a write is left: a record may be cut in its header, its data or its last byte. */
const PARTS: Readonly<Record<string, (length: number) => number>> = {
  'halfway through': (length) => length >> 1,
  'at the start of': (length) => Math.min(3, length - 1),
  'at the end of': (length) => length - 1,
};

/** Finds the points inside a call at which a kill leaves the files in a new state. */
export class KillPoints {
  private method = '';
  private search?: PointSearch;
  private history: string[] = [];

  /** @param kill - Ends this process. It is given the point, in words. */
  constructor(private readonly kill: (point: string) => void) {}

  /** Called as each call on the storage begins. Later background work counts as part of it. */
  begin(method: string, search?: PointSearch): void {
    [this.method, this.search, this.history] = [method, search, []];
  }

  /** Kills this process if the change is at a new point. */
  onChange({ name, writePart }: FileChange): void {
    const { method, search } = this;
    const earlier = this.history;
    this.history = [...earlier, `fs.${name}`].slice(-HISTORY_LENGTH);
    if (!search) return;
    const call = search.isOneMethod ? `\`${method}\`` : 'a call';
    const after = earlier.length > 0 ? ` after ${this.history.slice(0, -1).join(' and ')}` : '';
    const pointOf = (where: string): string => `in ${call}, ${where} its fs.${name}${after}`;
    const isNew = (where: string): boolean => !search.tried.includes(pointOf(where));

    // A kill before the first change is the same as one between two calls.
    if (earlier.length > 0 && isNew('before')) return this.kill(pointOf('before'));
    if (!writePart || !(search.isOneMethod || name === 'writeFile')) return;
    const where = Object.keys(PARTS)
      .slice(0, method.startsWith('writer.') ? undefined : 1)
      .find(isNew);
    if (!where) return;
    try {
      writePart(PARTS[where]!);
    } finally {
      this.kill(pointOf(where));
    }
  }
}
