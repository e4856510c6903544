import { HowdahError, isHowdahError, type JobBundle } from '@howdah/contracts';
import { explainThrown } from '../job/stack-trace.js';

/** A part of a job's definition, or `input` for its format. */
export type JobPart =
  | 'input'
  | 'map'
  | 'combine'
  | 'reduce'
  | 'partition'
  | 'sort'
  | 'group'
  | 'setupMap'
  | 'cleanupMap'
  | 'setupReduce'
  | 'cleanupReduce';

/** A failure that is put down to one part of the job's own code. */
export class PartFailure extends HowdahError {
  constructor(
    /** Which part. */
    readonly part: JobPart,
    message: string,
  ) {
    super('TASK_FAILED', message);
  }
}

/**
 * The error to throw when `thrown` came out of the job's code. A fault of the machinery under it,
 * such as a full disk, stays as it is; so does one that is already put down to another part.
 * @param place - Completes the sentence "map failed ...".
 */
export function blame(bundle: JobBundle, thrown: unknown, part: JobPart, place: string): unknown {
  if (thrown instanceof PartFailure) return thrown;
  if (!isHowdahError(thrown) || thrown.code === 'BAD_RECORD') {
    return new PartFailure(part, `${part} failed ${place}\n${explainThrown(thrown, bundle)}`);
  }
  // A runner that says so has explained the failure itself.
  return thrown.code === 'TASK_FAILED' ? new PartFailure(part, thrown.message) : thrown;
}
