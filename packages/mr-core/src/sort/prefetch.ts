/** What was last read. If it were kept nowhere, the compiler would drop the reads. */
const sink = new Int32Array(1);

/**
 * Brings `words[places[i]]` into the processor's cache, for each `i` below `count`.
 *
 * A trip to memory takes as long as a thousand instructions. In the loop that needs the words, those
 * trips would take turns. Here no read waits for another, so they overlap: as many as the processor
 * can see ahead, which is why there are eight to a step.
 */
export function prefetch(words: Int32Array, places: Int32Array, count: number): void {
  let read = 0;
  let i = 0;
  for (; i + 8 <= count; i += 8) {
    read ^= words[places[i]!]! ^ words[places[i + 1]!]!;
    read ^= words[places[i + 2]!]! ^ words[places[i + 3]!]!;
    read ^= words[places[i + 4]!]! ^ words[places[i + 5]!]!;
    read ^= words[places[i + 6]!]! ^ words[places[i + 7]!]!;
  }
  for (; i < count; i++) read ^= words[places[i]!]!;
  sink[0] = read;
}
