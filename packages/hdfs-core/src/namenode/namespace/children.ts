import { invariant, required } from '@howdah/contracts';

/** A run is split when it grows past this, so an insertion moves few entries. */
const MAX_RUN = 1024;

/** Orders names as their UTF-8 bytes. JavaScript's `<` puts surrogate pairs too early. */
function compareNames(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i))
      return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}

/** Binary search: the first index whose name is not before `name`, or else `length`. */
function lowerBound(
  name: string,
  length: number,
  nameAt: (index: number) => string | undefined,
): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareNames(required(nameAt(middle), 'a name in a run'), name) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A directory's entries, sorted by name in runs: a B-tree of two levels. It costs little more than
 * a pointer for each entry, and a listing can continue from any name.
 */
export class Children<Entry extends { readonly name: string }> {
  private readonly runs: Entry[][] = [];

  size = 0;

  get(name: string): Entry | undefined {
    const [run, index] = this.locate(name);
    const entry = this.runs[run]?.[index];
    return entry?.name === name ? entry : undefined;
  }

  /** Adds an entry whose name is new. */
  add(entry: Entry): void {
    const [run, index] = this.locate(entry.name);
    const entries = (this.runs[run] ??= []);
    invariant(entries[index]?.name !== entry.name, 'the names in a directory differ');
    entries.splice(index, 0, entry);
    if (entries.length > MAX_RUN) {
      this.runs.splice(run, 1, entries.slice(0, MAX_RUN / 2), entries.slice(MAX_RUN / 2));
    }
    this.size++;
  }

  /** Removes an entry that is there. */
  remove({ name }: Entry): void {
    const [run, index] = this.locate(name);
    const entries = this.runs[run];
    invariant(entries?.[index]?.name === name, 'an entry that is removed is in its directory');
    entries.splice(index, 1);
    if (entries.length === 0) this.runs.splice(run, 1);
    this.size--;
  }

  /** The entries whose names come after `name`, in order. Nothing may change meanwhile. */
  *after(name = ''): Generator<Entry, void> {
    const [first, index] = this.locate(name);
    for (const [count, entries] of this.runs.slice(first).entries()) {
      for (const entry of count === 0 ? entries.slice(index) : entries) {
        if (entry.name !== name) yield entry;
      }
    }
  }

  /** How many names come after `name`. */
  countAfter(name: string): number {
    const [first, index] = this.locate(name);
    const fromRun = this.runs.slice(first).reduce((sum, run) => sum + run.length, 0);
    return fromRun - index - (this.get(name) ? 1 : 0);
  }

  /** The run where `name` is or belongs, and its place there. */
  private locate(name: string): [run: number, index: number] {
    const { runs } = this;
    const run = lowerBound(name, runs.length - 1, (i) => runs[i]?.at(-1)?.name);
    const entries = runs[run] ?? [];
    return [run, lowerBound(name, entries.length, (i) => entries[i]?.name)];
  }
}
