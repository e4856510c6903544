import { allSettings } from '@howdah/cluster';
import { HowdahError, type Configuration, type Setting } from '@howdah/contracts';
import { daemonSettings } from '@howdah/supervisor';
import { closest, distance } from 'fastest-levenshtein';

const MAX_TYPOS = 2;

/** The one of `known` that `word` is probably a slip for. */
export function likelyMeant(word: string, known: readonly string[]): string | undefined {
  const nearest = closest(word, known);
  return distance(word, nearest) <= MAX_TYPOS ? nearest : undefined;
}

/**
 * Refuses a key that is nearly one of ours, since it would silently do nothing. Other unknown keys
 * are the job's own.
 * @param more - Settings that only this command has.
 * @throws `INVALID_ARGUMENT`
 */
export function checkSpelling(conf: Configuration, more: readonly Setting<unknown>[] = []): void {
  const known = [...allSettings, ...Object.values(daemonSettings), ...more].flatMap(
    ({ keys }) => keys,
  );
  for (const key of Object.keys(conf)) {
    const meant = likelyMeant(key, known);
    if (meant && meant !== key) {
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `There is no setting ${key}. Did you mean ${meant}?`,
      );
    }
  }
}
