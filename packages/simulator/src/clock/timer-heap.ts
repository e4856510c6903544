/** An entry of a {@link TimerHeap}. */
export interface Timed {
  /** When it is due, in whole microseconds, which add up exactly. */
  dueUs: number;
  /** Among entries that are due together, the lowest comes first. The heap sets it. */
  order: number;
  /** Its position in the heap, or -1 outside it. The heap sets it. */
  index: number;
}

/** A binary heap, earliest first. Each entry stores its position, so removal needs no search. */
export class TimerHeap<T extends Timed> {
  private readonly entries: T[] = [];
  private nextOrder = 0;

  /** In heap order, which is not sorted. */
  get all(): readonly T[] {
    return this.entries;
  }

  get first(): T | undefined {
    return this.entries[0];
  }

  /** Adds an entry that is not in the heap. */
  add(entry: T): void {
    entry.order = this.nextOrder++;
    entry.index = this.entries.push(entry) - 1;
    this.siftUp(entry);
  }

  /** Removes an entry, if it is in the heap. */
  remove(entry: T): void {
    if (entry.index < 0) return;
    const last = this.entries.at(-1)!;
    this.swap(entry, last);
    this.entries.pop();
    entry.index = -1;
    if (last === entry) return;
    this.siftUp(last);
    this.siftDown(last);
  }

  private siftUp(entry: T): void {
    while (entry.index > 0) {
      const parent = this.entries[(entry.index - 1) >> 1]!;
      if (!isBefore(entry, parent)) return;
      this.swap(entry, parent);
    }
  }

  private siftDown(entry: T): void {
    for (;;) {
      const left = this.entries[2 * entry.index + 1];
      const right = this.entries[2 * entry.index + 2];
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, entry)) return;
      this.swap(entry, child);
    }
  }

  private swap(a: T, b: T): void {
    const { index } = a;
    a.index = b.index;
    b.index = index;
    this.entries[a.index] = a;
    this.entries[b.index] = b;
  }
}

function isBefore(a: Timed, b: Timed): boolean {
  return a.dueUs < b.dueUs || (a.dueUs === b.dueUs && a.order < b.order);
}
