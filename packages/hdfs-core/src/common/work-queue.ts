import { required } from '@howdah/contracts';

/** A first-in, first-out queue that holds each item at most once. */
export class WorkQueue<T> extends Set<T> {
  // A new iterator would first walk past every removed item, which makes draining quadratic.
  private cursor?: Iterator<T, undefined>;

  /** Removes and returns the oldest items, `limit` at most. */
  take(limit = this.size): T[] {
    const items: T[] = [];
    while (items.length < limit && this.size > 0) {
      this.cursor ??= this.values();
      const item = required(this.cursor.next().value, 'the oldest item of a queue');
      this.delete(item);
      items.push(item);
    }
    if (this.size === 0) this.cursor = undefined;
    return items;
  }
}
