import { closest, distance } from 'fastest-levenshtein';

const MAX_TYPOS = 2;

/** The one of `known` that `word` is probably a slip for. */
export function likelyMeant(word: string, known: readonly string[]): string | undefined {
  const nearest = closest(word, known);
  return distance(word, nearest) <= MAX_TYPOS ? nearest : undefined;
}
