import { HowdahError, isHowdahError } from '@howdah/contracts';
import { explainThrown } from '../job/stack-trace.js';
import type { Task } from './task.js';

/**
 * The error to throw when `thrown` came out of work on one record. A fault of the record or of the
 * job's code is put down to `place`; one of the machinery, such as a full disk, stays as it is.
 */
export function blame(task: Task, thrown: unknown, place: string): unknown {
  if (isHowdahError(thrown) && thrown.code !== 'BAD_RECORD') return thrown;
  return new HowdahError('TASK_FAILED', `${place}\n${explainThrown(thrown, task.local.bundle)}`);
}
