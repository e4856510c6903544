/** A character is at most six bytes of JSON, so a page stays far below the frame limit. */
const MAX_PAGE_WEIGHT = 1_000_000;

/** About how many characters one DataNode takes in a reply. */
export const NODE_WEIGHT = 200;

/** The first of `items`: at least one, and no more than `limit` or than fit in one reply. */
export function takePage<T>(items: Iterable<T>, limit: number, weigh: (item: T) => number): T[] {
  const page: T[] = [];
  let weight = 0;
  for (const item of items) {
    weight += weigh(item);
    if (page.push(item) >= limit || weight >= MAX_PAGE_WEIGHT) break;
  }
  return page;
}
