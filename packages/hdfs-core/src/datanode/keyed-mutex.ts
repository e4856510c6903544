import { Mutex } from 'async-mutex';

/** A mutex for each key, held in memory only while it is in use. */
export class KeyedMutex<Key> {
  private readonly mutexes = new Map<Key, Mutex>();

  /** Runs `work` once all earlier work on `key` has ended. */
  async runExclusive<T>(key: Key, work: () => T | Promise<T>): Promise<T> {
    const mutex = this.mutexes.get(key) ?? new Mutex();
    this.mutexes.set(key, mutex);
    const release = await mutex.acquire();
    try {
      return await work();
    } finally {
      release();
      if (!mutex.isLocked()) this.mutexes.delete(key);
    }
  }

  /** Resolves when the work that has come so far has ended. */
  async waitForUnlock(): Promise<void> {
    await Promise.all([...this.mutexes.values()].map((mutex) => mutex.waitForUnlock()));
  }
}
