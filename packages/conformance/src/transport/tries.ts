import type { Trial } from '../clause.js';

const MAX_TRIES = 3;

/** Runs a part that a busy machine can make fail. Each try has its own deadline, and the last one decides. */
export async function withTries<T>(trial: Trial, part: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await part();
    } catch (error) {
      if (tries === MAX_TRIES) throw error;
      trial.beginStep(() => `try ${tries + 1}`);
    }
  }
}
