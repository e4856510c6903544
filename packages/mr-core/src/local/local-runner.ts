import {
  attemptId,
  HowdahError,
  required,
  taskId,
  type Clock,
  type CounterValue,
  type FileSplit,
  type FileWriter,
  type LocalJob,
  type MapCompletion,
  type TaskSpec,
  type TaskType,
} from '@howdah/contracts';
import type { JobLoader } from '../job/loader.js';
import type { Access } from '../access.js';
import { readMapOutput } from '../sort/map-output-file.js';
import { TaskRunner } from '../task/task-runner.js';
import type { Attempt } from '../task/task.js';

/** The local files of one attempt. */
export type AttemptSpace = Pick<Attempt, 'scratch' | 'cachedFiles' | 'workDirectory' | 'log'>;

/** What a `LocalRunner` runs, and with what. */
export interface LocalRun {
  /** The job's code and configuration. */
  readonly local: LocalJob;
  /** One for each map task. */
  readonly splits: readonly FileSplit[];
  /** Loads the job for each attempt. */
  readonly loader: Pick<JobLoader, 'load'>;
  /** The file systems that hold the input. */
  readonly access: Access;
  readonly clock: Clock;
  /** Aborts the running attempt. */
  readonly signal?: AbortSignal;
  /** Gives an attempt its local files. The caller removes them. */
  readonly spaceFor: (
    local: LocalJob,
    access: Access,
    type: TaskType,
  ) => AttemptSpace | Promise<AttemptSpace>;
}

const discard: FileWriter = {
  write: async () => undefined,
  close: async () => undefined,
  abort: async () => undefined,
};

/**
 * Runs tasks one at a time in this process, through the real data path but with no daemons and no commit:
 * Hadoop's `LocalJobRunner`. What they would write to files is dropped.
 *
 * @example
 * ```ts
 * const spaceFor = () => ({ scratch: memoryScratch() });
 * const runner = new LocalRunner({ local, splits, loader, access, clock, spaceFor });
 * for (const map of splits.keys()) await runner.runTask('map', map);
 * const counters = await runner.runTask('reduce', 0);
 * ```
 *
 * @see [The shuffle](manual:shuffle)
 */
export class LocalRunner {
  private readonly runner: TaskRunner;
  private readonly mapOutputs = new Map<
    number,
    { completion: MapCompletion; space: AttemptSpace }
  >();

  constructor(private readonly run: LocalRun) {
    this.runner = new TaskRunner(run.loader);
  }

  /**
   * Runs one task, and resolves to its counters. A reduce needs every map to have run.
   * @param retries - The number in the attempt's id, as if that many attempts had failed before.
   */
  async runTask(type: TaskType, partition: number, retries = 0): Promise<readonly CounterValue[]> {
    const { local, splits, access, clock, spaceFor } = this.run;
    const attempt = attemptId(taskId(local.id, type, partition), retries);
    const common = { job: local.id, attempt, partition };
    const spec: TaskSpec =
      type === 'map'
        ? { ...common, type, split: required(splits[partition], "a map's split") }
        : { ...common, type };
    const space = await spaceFor(local, access, type);
    const fetchFailed = new AbortController();
    let counters: readonly CounterValue[] = [];
    await this.runner.run({
      ...space,
      local,
      spec,
      access,
      clock,
      signal: AbortSignal.any([fetchFailed.signal, this.run.signal ?? fetchFailed.signal]),
      fetch: async ({ map }) =>
        readMapOutput(
          required(this.mapOutputs.get(map), "a map's output").space.scratch,
          partition,
        ),
      createOutput: async () => discard,
      umbilical: {
        statusUpdate: (status) => (counters = status.counters),
        report: () => undefined,
        // No map will run again, so a second request never resolves.
        mapCompletions: async (from) =>
          from === 0
            ? [...this.mapOutputs.values()].map(({ completion }) => completion)
            : new Promise(() => undefined),
        fetchFailed: (_map, reason) => fetchFailed.abort(new HowdahError('IO_ERROR', reason)),
        reportNextRecordRange: async () => undefined,
        commitPending: async () => undefined,
      },
    });
    if (type === 'map')
      this.mapOutputs.set(partition, {
        completion: { attempt, map: partition, address: 'here' },
        space,
      });
    return counters;
  }
}
