import { closest, distance } from 'fastest-levenshtein';

const MAX_TYPOS = 2;

/** The word in `known` that `word` is probably a misspelling of, if there is one. */
export function likelyMeant(word: string, known: readonly string[]): string | undefined {
  const nearest = closest(word, known);
  return distance(word, nearest) <= MAX_TYPOS ? nearest : undefined;
}
