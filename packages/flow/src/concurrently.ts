/** How many file system calls are in flight at once. */
const WIDTH = 16;

/**
 * Does `work` on every item, a few at a time, and gives the results in order. After a failure it
 * starts no more, and throws only once those under way have ended, so that it is safe to clean up.
 */
export async function concurrently<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  let next = 0;
  async function worker(): Promise<void> {
    while (next < items.length && failures.length === 0) {
      const index = next++;
      results[index] = await work(items[index]!);
    }
  }
  await Promise.all(
    Array.from({ length: WIDTH }, () => worker().catch((error: unknown) => failures.push(error))),
  );
  if (failures.length > 0) throw failures[0];
  return results;
}
