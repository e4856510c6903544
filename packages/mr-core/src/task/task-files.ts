import { childPath, type FileSystem, type FileWriter } from '@howdah/contracts';
import { OutputCommitter } from '../committer.js';
import { counterGroups } from '../counters.js';
import type { RecordWriter } from '../formats/output-format.js';
import { partName } from '../ids.js';
import type { PairCodecs } from '../job/job.js';
import { fileSystemOf } from '../paths.js';
import type { Task } from './task.js';

/** The files that one attempt adds to its job's output. */
export class TaskFiles {
  private readonly fileSystem: FileSystem;
  private readonly committer: OutputCommitter;
  private readonly writers: Promise<FileWriter>[] = [];

  constructor(private readonly task: Task) {
    this.fileSystem = fileSystemOf(task.access, task.local.output);
    this.committer = new OutputCommitter(this.fileSystem, task.local.output.path);
  }

  /** Starts the task's part file, in the job's output format. */
  open(codecs: PairCodecs): Promise<RecordWriter> {
    const { job, local, spec } = this.task;
    const name = partName(spec.type, spec.partition);
    return job.output.open({ name, conf: local.conf, codecs, create: (file) => this.create(file) });
  }

  /** If there are files, waits for the JobTracker's leave and makes them the task's output. */
  async commit(): Promise<void> {
    if (this.writers.length === 0) return;
    const { umbilical, spec, signal } = this.task;
    await umbilical.commitPending();
    signal.throwIfAborted();
    await this.committer.commitTask(spec.attempt);
  }

  /** Lets go of any open file. What was written goes when the job ends. */
  async abort(): Promise<void> {
    await Promise.allSettled(this.writers.map(async (writer) => (await writer).abort()));
  }

  private async create(name: string): Promise<FileWriter> {
    const { spec, reporter, signal } = this.task;
    signal.throwIfAborted();
    const creating = this.fileSystem.create(childPath(this.committer.workPath(spec.attempt), name));
    this.writers.push(creating);
    const file = await creating;
    const counters = [
      reporter.counters.get(counterGroups.output, 'BYTES_WRITTEN'),
      reporter.counters.get(
        counterGroups.fileSystem,
        `${this.fileSystem.scheme.toUpperCase()}_BYTES_WRITTEN`,
      ),
    ];
    return {
      async write(data) {
        for (const counter of counters) counter.increment(data.length);
        await file.write(data);
        reporter.progress();
      },
      close: () => file.close(),
      abort: () => file.abort(),
    };
  }
}
