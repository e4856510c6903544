import { HowdahError } from '@howdah/contracts';
import type { TaskContext } from '../job/definition.js';
import type { JobLoader } from '../job/loader.js';
import { readJobSettings } from '../settings.js';
import { Arena } from '../sort/arena.js';
import { MapOutputBuffer } from '../sort/map-output-buffer.js';
import { runMap } from './map-task.js';
import { runReduce } from './reduce-task.js';
import { TaskReporter } from './reporter.js';
import { TaskFiles } from './task-files.js';
import type { Attempt, Task } from './task.js';

/** Runs attempts, in whatever process a launcher has chosen. */
export class TaskRunner {
  /** The last map's sort buffer. The next takes it over, rather than wait for it to be collected. */
  private spareArena?: Arena;

  constructor(private readonly loader: JobLoader) {}

  /** Runs one attempt to its end, its commit included. */
  async run(attempt: Attempt): Promise<void> {
    const ended = new AbortController();
    const stop = (): void => ended.abort(attempt.signal.reason);
    attempt.signal.throwIfAborted();
    attempt.signal.addEventListener('abort', stop);
    let files: TaskFiles | undefined;
    try {
      const task = await unlessAborted(
        ended.signal,
        this.prepare({ ...attempt, signal: ended.signal }),
      );
      files = new TaskFiles(task);
      await unlessAborted(ended.signal, this.work(task, files));
      task.reporter.send();
      await files.commit();
    } catch (error) {
      // Stops whatever runs beside the part that failed: a spill, the copiers, a merge.
      ended.abort(new HowdahError('CANCELLED', 'The attempt has ended.'));
      await files?.abort();
      throw error;
    } finally {
      attempt.signal.removeEventListener('abort', stop);
    }
  }

  /** Lets go of the memory kept for the next attempt. */
  release(): void {
    this.spareArena = undefined;
  }

  private async prepare(attempt: Attempt): Promise<Task> {
    const job = await this.loader.load(attempt.local.bundle);
    const reporter = new TaskReporter(attempt);
    const { key, value } = job.mapOutputCodecs;
    return {
      ...attempt,
      job,
      reporter,
      settings: readJobSettings(attempt.local.conf),
      order: { key: key.order, value: value.order },
      context: contextOf(attempt, reporter),
    };
  }

  private async work(task: Task, files: TaskFiles): Promise<void> {
    const { job, spec, local, settings } = task;
    if (spec.type === 'reduce') return runReduce(task, () => files.open(job.outputCodecs));
    if (local.reduces === 0) return runMap(task, spec.split, await files.open(job.mapOnlyCodecs));

    const sizeBytes = 4 * Math.ceil((settings.sortMb * 1024 * 1024) / 4);
    const arena =
      this.spareArena?.bytes.length === sizeBytes ? this.spareArena : new Arena(sizeBytes);
    this.spareArena = undefined;
    await runMap(task, spec.split, new MapOutputBuffer(task, arena));
    this.spareArena = arena;
  }
}

function contextOf({ local, spec }: Attempt, reporter: TaskReporter): TaskContext {
  return {
    conf: Object.freeze({ ...local.conf }),
    attempt: spec.attempt,
    partition: spec.partition,
    inputFile: spec.type === 'map' ? spec.split.file.path : undefined,
    counter: (group, name) => reporter.counters.get(group, name),
    setStatus: (message) => reporter.setStatus(message),
    progress: () => reporter.progress(),
  };
}

/** A job's code may wait for ever. What it does after a kill fails at its next sign of life. */
function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
    work.then(resolve, reject);
  });
}
