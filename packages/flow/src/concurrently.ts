const MAX_AT_ONCE = 16;

/**
 * Does `work` on every item, 16 at a time, and gives the results in order. After a failure it
 * starts no more, and throws only once those in progress have ended, so that it is safe to clean up.
 */
export async function concurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  // The workers share one iterator, so each item goes to one of them.
  const entries = items.entries();
  async function worker(): Promise<void> {
    for (const [index, item] of entries) {
      if (failures.length > 0) return;
      results[index] = await work(item);
    }
  }
  await Promise.all(
    Array.from({ length: MAX_AT_ONCE }, () =>
      worker().catch((error: unknown) => failures.push(error)),
    ),
  );
  if (failures.length > 0) throw failures[0];
  return results;
}
