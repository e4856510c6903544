import {
  HowdahError,
  jobOf,
  type AttemptId,
  type JobId,
  type MapOutput,
  type TaskSpec,
} from '@howdah/contracts';
import { concurrently } from '@howdah/flow';
import { MAP_OUTPUT_FILES, readMapOutput } from '../sort/map-output-file.js';
import type { Scratch } from './scratch.js';

/**
 * Keeps scratch space for each attempt, and serves the output of finished maps. Every launcher needs this.
 *
 * @example
 * ```ts
 * const spaces = new AttemptSpaces(memoryScratch);
 * await spaces.use(spec, (scratch) => runner.run({ ...attempt, scratch }));
 * const segment = await spaces.mapOutput(spec.attempt, 0); // For the first reducer.
 * await spaces.release();
 * ```
 *
 * @see [Writing adapters](manual:adapters#a-launcher-of-your-own)
 * @see [The clauses, from LAUNCH-1](manual:spec/launcher#launch-1)
 */
export class AttemptSpaces<Space extends Scratch> {
  private readonly mapOutputs = new Map<AttemptId, Space>();

  constructor(private readonly create: (attempt: AttemptId) => Space | Promise<Space>) {}

  /** Runs `work` in a new space. Afterwards only the output of a map that succeeded is kept. */
  async use(task: TaskSpec, work: (space: Space) => Promise<void>): Promise<void> {
    const space = await this.create(task.attempt);
    try {
      await work(space);
      if (task.type === 'map') this.mapOutputs.set(task.attempt, space);
    } finally {
      await space.clear(this.mapOutputs.has(task.attempt) ? MAP_OUTPUT_FILES : []);
    }
  }

  /**
   * One reducer's segment of a map's output.
   * @throws `NOT_FOUND`
   */
  async mapOutput(attempt: AttemptId, partition: number): Promise<MapOutput> {
    const space = this.mapOutputs.get(attempt);
    if (!space) throw new HowdahError('NOT_FOUND', `This TaskTracker has no output of ${attempt}.`);
    return readMapOutput(space, partition);
  }

  /** Removes the map output of one job, or of all. */
  async release(job?: JobId): Promise<void> {
    const released = [...this.mapOutputs].filter(([attempt]) => !job || jobOf(attempt) === job);
    for (const [attempt] of released) this.mapOutputs.delete(attempt);
    await concurrently(released, ([, space]) => space.clear());
  }
}
