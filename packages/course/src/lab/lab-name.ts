import { HowdahError } from '@howdah/contracts';
import { LABS } from '../catalog.js';

/**
 * Checks a name that may come from JavaScript, or from a user.
 * @throws `INVALID_ARGUMENT` if no lab has it.
 */
export function checkLabName(name: string): void {
  if (Object.hasOwn(LABS, name)) return;
  const problem = `There is no lab "${name}". The labs are ${Object.keys(LABS).join(', ')}.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}
