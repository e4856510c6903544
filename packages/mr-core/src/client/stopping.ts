import { HowdahError } from '@howdah/contracts';

/** What a job ends with when it is killed before its submission. */
export function stoppedEarly(): HowdahError {
  return new HowdahError('JOB_KILLED', 'The job was stopped before it began.');
}

/**
 * Waits for a step that changes nothing, unless the job is killed first. The step itself may wait
 * minutes for a NameNode that is away.
 */
export function unlessStopped<T>(signal: AbortSignal | undefined, step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(stoppedEarly());
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    void step.then(resolve, reject).finally(() => signal?.removeEventListener('abort', stop));
  });
}
