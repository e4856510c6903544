/** For a failure that changes nothing, such as that of a second attempt to clean up. */
export function ignore(): undefined {
  return undefined;
}

/** Runs pieces of asynchronous work one at a time, in the order that they came. */
export class Mutex {
  private tail: Promise<unknown> = Promise.resolve();

  /** Does `work` once all earlier work has settled. */
  run<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.tail.then(work);
    this.tail = result.catch(ignore);
    return result;
  }
}

/** A {@link Mutex} for each key, held in memory only while it is in use. */
export class KeyedMutex<Key> {
  private readonly tails = new Map<Key, Promise<unknown>>();

  /** Does `work` once all earlier work on `key` has settled. */
  run<T>(key: Key, work: () => T | Promise<T>): Promise<T> {
    const result = (this.tails.get(key) ?? Promise.resolve()).then(work);
    const tail: Promise<unknown> = result
      .catch(ignore)
      .then(() => this.tails.get(key) === tail && this.tails.delete(key));
    this.tails.set(key, tail);
    return result;
  }

  /** Resolves when the work that has come so far has settled. */
  async idle(): Promise<void> {
    await Promise.all(this.tails.values());
  }
}
