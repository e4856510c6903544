import { LAST_STEPS, StepRunner } from '../model/run-steps.js';
import type { Step } from '../model/steps.js';
import type { StorageSubject } from '../subject.js';
import { KillableStorage } from './killable-storage.js';

/** Takes the steps in a second process. After each kill, a new process checks what is left and goes on. */
export async function runWithKills(
  { trial, newLocation }: StorageSubject,
  steps: readonly Step[],
): Promise<void> {
  const killable = new KillableStorage(trial, newLocation());
  const runner = new StepRunner(killable);

  async function untilKilled(work: () => Promise<void>): Promise<void> {
    trial.beginStep(() => 'a step in the second process');
    try {
      await work();
    } catch (error) {
      if (!killable.wasInterrupted) throw error;
    }
  }

  async function take(step: Step): Promise<void> {
    // Starting can be killed too.
    while (killable.needsStart) {
      const description = killable.lastKill ?? 'the first opening';
      await untilKilled(async () => {
        await killable.start();
        await runner.recover({ kind: 'kill', description });
      });
    }
    await untilKilled(() => runner.take(step));
  }

  try {
    for (const step of steps) {
      if (step.do === 'kill') killable.planKill(step);
      else await take(step);
    }
    killable.planKill(undefined);
    for (const step of LAST_STEPS) await take(step);
  } catch (error) {
    if (!killable.isLockStuck) throw error;
  }
}
