import { allSettings } from '@howdah/cluster';
import { HowdahError, type Configuration, type Setting } from '@howdah/contracts';
import { daemonSettings } from '@howdah/supervisor';
import { likelyMeant } from './spelling.js';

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
