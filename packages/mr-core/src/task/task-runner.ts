import { HowdahError, required, type FileSplit } from '@howdah/contracts';
import { abortable } from '@howdah/flow';
import { compressionNamed } from '@howdah/io';
import { STAGE_KEY } from '../job/chain.js';
import type { JobLoader } from '../job/loader.js';
import { readJobSettings } from '../settings.js';
import { FastSorter } from '../sort/fast/fast-sorter.js';
import { checksumOfMapOutput } from '../sort/map-output-file.js';
import { plainSorter } from '../sort/plain/plain-sorter.js';
import type { MapOutputCollector } from '../sort/sorter.js';
import { Spills } from '../sort/spills.js';
import { runCombiner } from './combiner.js';
import { keyOrders, partitionerOf } from './key-rules.js';
import { runMap } from './map-task.js';
import { sizeOfSplits } from './read-split.js';
import { runReduce } from './reduce-task.js';
import { TaskReporter } from './reporter.js';
import { Skipper } from './skipping/skipper.js';
import { skippingMap } from './skipping/skipping-map.js';
import { skippingReduce } from './skipping/skipping-reduce.js';
import { contextOf } from './task-context.js';
import { TaskFiles } from './task-files.js';
import type { Attempt, Task } from './task.js';

const MIB = 1024 * 1024;

/**
 * Runs attempts of map and reduce tasks. A launcher makes one in the process that it has chosen.
 *
 * ```text
 * load the job -> map a split, or shuffle and reduce a partition -> report -> commit
 * ```
 *
 * @example
 * ```ts
 * const runner = new TaskRunner(new JobLoader());
 * await runner.run({ local, spec, umbilical, scratch: memoryScratch(), access, clock, signal });
 * ```
 *
 * @see [The shuffle](manual:shuffle)
 * @see [MR-1](manual:spec/mapreduce#mr-1)
 */
export class TaskRunner {
  private readonly sorters = { plain: plainSorter, fast: new FastSorter() };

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
      // A job's code may wait for ever. If it continues after a kill, its next report of progress throws.
      const task = await abortable(signal, this.prepare({ ...attempt, signal }));
      files = new TaskFiles(task);
      const work = this.work.bind(this, task, files);
      await abortable(signal, this.loader.watcher?.attempt(work, task.spec.type) ?? work());
      task.reporter.send({ files: files.written(), mapOutputChecksum: mapOutputChecksumOf(task) });
      await files.commit();
      task.reporter.close();
    } catch (error) {
      // Stops whatever runs beside the part that failed: a spill, the copiers, a merge.
      ended.abort(new HowdahError('CANCELLED', 'The attempt has ended.'));
      await files?.abort();
      throw error;
    } finally {
      attempt.signal.removeEventListener('abort', stop);
    }
  }

  /** Frees the memory that was kept for the next attempt. */
  release(): void {
    this.sorters.fast.releaseBuffer();
  }

  private async prepare(attempt: Attempt): Promise<Task> {
    const { local, umbilical, clock, signal } = attempt;
    const chain = await this.loader.load(local.bundle, local.conf);
    const job = required(chain[Number(local.conf[STAGE_KEY] ?? 0)], "the job's stage in its chain");
    const { combine } = job;
    const settings = readJobSettings(local.conf);
    const reporter = new TaskReporter(local.conf, umbilical, clock, signal);
    const context = contextOf(attempt, reporter);
    const compression = settings.compressMapOutput
      ? compressionNamed(settings.mapOutputCodec, 'write')
      : undefined;
    const task: Task = {
      ...attempt,
      job,
      settings,
      reporter,
      context,
      compression,
      ...keyOrders(job, local),
      partitioner: partitionerOf(job, local, context),
      sorter: this.sorters[settings.sorter],
      combiner: combine && ((records, writer) => runCombiner(task, combine, records, writer)),
    };
    return task;
  }

  private async work(task: Task, files: TaskFiles): Promise<void> {
    const { job, spec, local, settings } = task;
    if (settings.sorter === 'plain') this.release();
    else if (spec.type === 'reduce') this.sorters.fast.makeRoomForReduce(local.maps);
    const skipper = spec.skipping && new Skipper(task, spec.skipping, files);
    if (spec.type === 'reduce') return runReduce(task, files, skipper && skippingReduce(skipper));

    const { split } = spec;
    const source = required(job.sources.get(split.inputName), "the input of a map's split");
    const out =
      local.reduces > 0
        ? collectorFor(task, split)
        : await files.open(job.output, job.mapOnlyCodecs);
    return runMap({ ...task, split, source }, out, files, skipper && skippingMap(skipper));
  }
}

function collectorFor(task: Task, split: FileSplit): MapOutputCollector {
  const { job, local, settings, reporter, order, partitioner } = task;
  return task.sorter.collector({
    codecs: job.mapOutputCodecs,
    order,
    partitioner,
    partitionCount: local.reduces,
    inputBytes: sizeOfSplits(split),
    bufferBytes: 4 * Math.ceil((settings.sortMb * MIB) / 4),
    spillFraction: settings.spillFraction,
    outputBytes: reporter.frameworkCounter('MAP_OUTPUT_BYTES'),
    spills: new Spills(task),
    hasCombiner: task.combiner !== undefined,
  });
}

function mapOutputChecksumOf({ spec, local, scratch }: Task): number | undefined {
  const hasMapOutput = spec.type === 'map' && local.reduces > 0;
  return hasMapOutput ? checksumOfMapOutput(scratch, local.reduces) : undefined;
}
