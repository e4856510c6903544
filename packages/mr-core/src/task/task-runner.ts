import { HowdahError } from '@howdah/contracts';
import { compressionNamed } from '@howdah/io';
import { STAGE_KEY } from '../job/chain.js';
import type { JobLoader } from '../job/loader.js';
import { readJobSettings } from '../settings.js';
import { Arena } from '../sort/arena.js';
import { MapOutputBuffer } from '../sort/map-output-buffer.js';
import { checksumOfMapOutput } from '../sort/map-output-file.js';
import { SortBuffer } from '../sort/sort-buffer.js';
import { unlessAborted } from '@howdah/flow';
import { keyOrders, partitionerOf } from './key-rules.js';
import { runMap } from './map-task.js';
import { runReduce } from './reduce-task.js';
import { TaskReporter } from './reporter.js';
import { contextOf } from './task-context.js';
import { TaskFiles } from './task-files.js';
import type { Attempt, Task } from './task.js';

/** Runs attempts, in whatever process a launcher has chosen. */
export class TaskRunner {
  /** The last map's sort buffer. The next takes it over, rather than wait for it to be collected. */
  private spareBuffer?: SortBuffer;

  constructor(private readonly loader: Pick<JobLoader, 'load'> & Partial<JobLoader>) {}

  /** Runs one attempt to its end, its commit included. */
  async run(attempt: Attempt): Promise<void> {
    const ended = new AbortController();
    const { signal } = ended;
    const stop = (): void => ended.abort(attempt.signal.reason);
    attempt.signal.throwIfAborted();
    attempt.signal.addEventListener('abort', stop);
    let files: TaskFiles | undefined;
    try {
      // A job's code may wait for ever. What it does after a kill fails at its next sign of life.
      const task = await unlessAborted(signal, this.prepare({ ...attempt, signal }));
      files = new TaskFiles(task);
      const work = this.work.bind(this, task, files);
      await unlessAborted(signal, this.loader.watcher?.attempt(work, task.spec.type) ?? work());
      task.reporter.send({ files: files.written(), mapOutputChecksum: mapOutputChecksumOf(task) });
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
    this.spareBuffer = undefined;
  }

  private async prepare(attempt: Attempt): Promise<Task> {
    const { local } = attempt;
    const chain = await this.loader.load(local.bundle, local.conf);
    const job = chain[Number(local.conf[STAGE_KEY] ?? 0)]!;
    const settings = readJobSettings(local.conf);
    const reporter = new TaskReporter(attempt);
    const context = contextOf(attempt, reporter);
    const compression = settings.compressMapOutput
      ? compressionNamed(settings.mapOutputCodec, 'write')
      : undefined;
    return {
      ...attempt,
      job,
      settings,
      reporter,
      context,
      compression,
      ...keyOrders(job, local),
      partitioner: partitionerOf(job, local, context),
    };
  }

  private async work(task: Task, files: TaskFiles): Promise<void> {
    const { job, spec, local, settings } = task;
    if (spec.type === 'reduce') {
      this.release();
      return runReduce(task, files);
    }
    if (local.reduces === 0)
      return runMap(task, spec.split, await files.open(job.output, job.mapOnlyCodecs), files);

    const sizeBytes = 4 * Math.ceil((settings.sortMb * 1024 * 1024) / 4);
    const buffer =
      this.spareBuffer?.sizeBytes === sizeBytes
        ? this.spareBuffer
        : new SortBuffer(new Arena(sizeBytes));
    this.release();
    await runMap(task, spec.split, new MapOutputBuffer(task, buffer), files);
    this.spareBuffer = buffer;
  }
}

function mapOutputChecksumOf({ spec, local, scratch }: Task): number | undefined {
  const hasMapOutput = spec.type === 'map' && local.reduces > 0;
  return hasMapOutput ? checksumOfMapOutput(scratch, local.reduces) : undefined;
}
