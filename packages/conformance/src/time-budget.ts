/** How long a check may go on. Either limit ends it. */
export interface TimeBudget {
  /** By the wall clock. */
  readonly elapsedMs: number;
  /** Of this process's processor time, which a busy machine does not stretch. */
  readonly cpuMs?: number;
}

/**
 * For a check that counts to a large number: gives a function that says whether there is time to go on.
 * The spec asks for no speed, so a slow adapter is checked as far as it comes. That can only miss a bug.
 */
export function startTimeBudget({ elapsedMs, cpuMs = Infinity }: TimeBudget): () => boolean {
  const [startMs, startUsage] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(startUsage);
    return (user + system) / 1000 < cpuMs && performance.now() - startMs < elapsedMs;
  };
}
