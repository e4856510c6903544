import { hasCode, type TaskType } from '@howdah/contracts';
import type { AttemptFailure } from './protocols.js';

/**
 * Whether `error` comes from a fault in a job's input or in its file, so that another attempt would
 * fail in the same way. An error that the job's code throws is not one: its cause may be temporary.
 */
export function isPermanent(error: unknown): boolean {
  return hasCode(error, 'BAD_INPUT', 'BAD_RECORD', 'INVALID_JOB');
}

/** Says, below the cause of a task's `last` failure, why the task is not tried again. */
export function describeGivingUp(
  type: TaskType,
  failures: number,
  last: Pick<AttemptFailure, 'attempt' | 'host'>,
  wasPermanent = false,
): string {
  const times = failures === 1 ? 'once,' : `${failures} times, last`;
  const summary = `A ${type} task failed ${times} as ${last.attempt} on ${last.host}.`;
  return wasPermanent ? `${summary} Another attempt would fail in the same way.` : summary;
}
