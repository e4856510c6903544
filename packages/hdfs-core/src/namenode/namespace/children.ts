/** A run is split when it grows past this, so an insertion moves few entries. */
const MAX_RUN = 1024;

/** Orders names as their UTF-8 bytes. JavaScript's `<` puts surrogate pairs too early. */
function compareNames(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return a.codePointAt(i)! - b.codePointAt(i)!;
  }
  return a.length - b.length;
}

/** The least index below `length` that is not `isBefore`, or else `length`. */
function lowerBound(length: number, isBefore: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A directory's entries, sorted by name in runs: a B-tree of two levels. It costs little more than
 * a pointer for each entry, and a listing can go on from any name.
 */
export class Children<Entry extends { readonly name: string }> {
  private readonly runs: Entry[][] = [];

  /** How many entries there are. */
  size = 0;

  /** The entry called `name`. */
  get(name: string): Entry | undefined {
    const [run, index] = this.locate(name);
    const entry = this.runs[run]?.[index];
    return entry?.name === name ? entry : undefined;
  }

  /** Adds an entry whose name is new. */
  add(entry: Entry): void {
    const [run, index] = this.locate(entry.name);
    const entries = (this.runs[run] ??= []);
    entries.splice(index, 0, entry);
    if (entries.length > MAX_RUN) {
      this.runs.splice(run, 1, entries.slice(0, MAX_RUN / 2), entries.slice(MAX_RUN / 2));
    }
    this.size++;
  }

  /** Removes an entry that is there. */
  remove({ name }: Entry): void {
    const [run, index] = this.locate(name);
    this.runs[run]!.splice(index, 1);
    if (this.runs[run]!.length === 0) this.runs.splice(run, 1);
    this.size--;
  }

  /** The entries whose names come after `name`, in order. Nothing may change meanwhile. */
  *after(name = ''): Generator<Entry, void> {
    const [first, index] = this.locate(name);
    for (let run = first; run < this.runs.length; run++) {
      const entries = this.runs[run]!;
      for (let i = run === first ? index : 0; i < entries.length; i++) {
        if (entries[i]!.name !== name) yield entries[i]!;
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
    const run = lowerBound(runs.length - 1, (i) => compareNames(runs[i]!.at(-1)!.name, name) < 0);
    const entries = runs[run] ?? [];
    return [run, lowerBound(entries.length, (i) => compareNames(entries[i]!.name, name) < 0)];
  }
}
