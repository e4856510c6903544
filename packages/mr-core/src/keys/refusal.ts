import { HowdahError } from '@howdah/contracts';

/** The error for a key that cannot be honoured. `reason` also says what to do. */
export function refusal(key: string, value: string, reason: string): HowdahError {
  return new HowdahError('UNSUPPORTED', `Cannot honour ${key}=${value}. ${reason}`);
}
