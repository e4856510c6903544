import { HowdahError } from '@howdah/contracts';
import { abortable } from '@howdah/flow';

/** The error of a job when it is killed before its submission. */
export function killedBeforeSubmission(): HowdahError {
  return new HowdahError('JOB_KILLED', 'The job was stopped before it began.');
}

/**
 * Waits for a step that changes nothing, unless the job is killed first. The step itself may wait
 * minutes for a NameNode that is unavailable.
 */
export function cancellable<T>(signal: AbortSignal | undefined, step: Promise<T>): Promise<T> {
  if (!signal) return step;
  return abortable(signal, step).catch((error: unknown) => {
    throw signal.aborted ? killedBeforeSubmission() : error;
  });
}
