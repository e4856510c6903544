import {
  jobOf,
  type AttemptId,
  type Clock,
  type JobId,
  type LocalJob,
  type MapOutput,
  type TaskLauncher,
  type TaskSpec,
  type Umbilical,
} from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { readAll } from '@howdah/io';

/** Where an attempt runs. */
export interface AttemptPlace {
  readonly host: string;
  /** The clock of its TaskTracker, which stops when the node goes down. */
  readonly clock: Clock;
}

/** One TaskTracker's launcher, which records where each attempt runs and can corrupt map output. */
export class NodeLauncher implements TaskLauncher {
  /** The maps whose output is here, and whether it is corrupt. */
  private readonly outputs = new Map<AttemptId, boolean>();

  constructor(
    private readonly inner: TaskLauncher,
    private readonly place: AttemptPlace,
    private readonly places: Map<AttemptId, AttemptPlace>,
    private readonly launchMs = 0,
  ) {}

  /** Flips a bit in each partition of the map output that is here now, and returns those maps. */
  corrupt(): AttemptId[] {
    for (const attempt of this.outputs.keys()) this.outputs.set(attempt, true);
    return [...this.outputs.keys()];
  }

  async run(
    job: LocalJob,
    task: TaskSpec,
    umbilical: Umbilical,
    signal: AbortSignal,
  ): Promise<void> {
    this.places.set(task.attempt, this.place);
    if (this.launchMs > 0) await sleep(this.place.clock, this.launchMs, signal);
    await this.inner.run(job, task, umbilical, signal);
    if (task.type === 'map' && job.reduces > 0) this.outputs.set(task.attempt, false);
  }

  async mapOutput(attempt: AttemptId, partition: number): Promise<MapOutput> {
    const output = await this.inner.mapOutput(attempt, partition);
    if (!this.outputs.get(attempt)) return output;
    const bytes = Uint8Array.from(await readAll(streamOf(output)));
    bytes[bytes.length >> 1]! ^= 1;
    return { sizeBytes: output.sizeBytes, chunks: [bytes] };
  }

  releaseJob(job: JobId): Promise<void> {
    for (const attempt of this.outputs.keys()) {
      if (jobOf(attempt) === job) this.outputs.delete(attempt);
    }
    return this.inner.releaseJob(job);
  }

  close(): Promise<void> {
    return this.inner.close();
  }
}

async function* streamOf({ chunks }: MapOutput): AsyncGenerator<Uint8Array, void> {
  yield* chunks;
}
