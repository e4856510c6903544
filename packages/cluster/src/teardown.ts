/** Anything that runs until it is stopped. */
export interface Stoppable {
  stop(): Promise<void>;
}

/** Undoes what has been started, last first, even if a later start fails. */
export class Teardown {
  private readonly steps: (() => unknown)[] = [];
  private running?: Promise<void>;

  /** Adds a step, which runs before all the steps that were added earlier. */
  add(step: () => unknown): void {
    this.steps.push(step);
  }

  /** Adds a step that stops `daemon`. */
  keep<Daemon extends Stoppable>(daemon: Daemon): Daemon {
    this.add(() => daemon.stop());
    return daemon;
  }

  /** Awaits daemons that start in parallel. Adds a step that stops those that did start. */
  async keepAll<Daemon extends Stoppable>(starts: readonly Promise<Daemon>[]): Promise<Daemon[]> {
    const results = await Promise.allSettled(starts);
    const started = results.flatMap((result) =>
      result.status === 'fulfilled' ? [result.value] : [],
    );
    this.add(() => Promise.all(started.map((daemon) => daemon.stop())));
    return Promise.all(starts);
  }

  /** Runs every step, and then throws the first failure, if there was one. Safe to repeat. */
  run(): Promise<void> {
    return (this.running ??= this.runSteps());
  }

  private async runSteps(): Promise<void> {
    const failures: unknown[] = [];
    for (const step of this.steps.toReversed()) {
      try {
        await step();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
