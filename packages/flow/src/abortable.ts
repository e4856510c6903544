/** Settles as `work` does, or rejects with the reason if `signal` is aborted first. `work` continues. */
export function abortable<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    void work.then(resolve, reject).then(() => signal.removeEventListener('abort', onAbort));
  });
}
