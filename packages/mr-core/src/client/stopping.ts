import { HowdahError } from '@howdah/contracts';
import { unlessAborted } from '@howdah/flow';

/** What a job ends with when it is killed before its submission. */
export function stoppedEarly(): HowdahError {
  return new HowdahError('JOB_KILLED', 'The job was stopped before it began.');
}

/**
 * Waits for a step that changes nothing, unless the job is killed first. The step itself may wait
 * minutes for a NameNode that is away.
 */
export function unlessStopped<T>(signal: AbortSignal | undefined, step: Promise<T>): Promise<T> {
  if (!signal) return step;
  return unlessAborted(signal, step).catch((error: unknown) => {
    throw signal.aborted ? stoppedEarly() : error;
  });
}
