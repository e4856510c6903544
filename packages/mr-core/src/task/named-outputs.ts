import { HowdahError, required } from '@howdah/contracts';
import type { Collector, RecordWriter } from '@howdah/job-api';
import { autoCodecs } from '../job/job.js';
import { show } from '../job/stack-trace.js';
import type { TaskFiles } from './task-files.js';
import type { Task } from './task.js';

/** There is a limit because each is an open file with a buffer. */
const MAX_NAMED_OUTPUTS = 64;
/** Names often come from the data, so they may not lead out of the output folder, or name a hidden file. */
const NAME = /^(?:[^\p{C}/\\:._][^\p{C}/\\:]*(?:\/(?!$)|$))+$/u;
const MAX_NAME_LENGTH = 200;

/** One attempt's named outputs. A file is made when its first pair comes. */
export class NamedOutputs {
  private readonly writers = new Map<string, LazyWriter>();

  constructor(
    private readonly task: Task,
    private readonly files: TaskFiles,
  ) {}

  /** The collector of the output called `name`. */
  readonly collector = (name: string): Collector => this.writers.get(name) ?? this.add(name);

  async close(): Promise<void> {
    for (const writer of this.writers.values()) await writer.close();
  }

  private add(name: string): LazyWriter {
    if (
      typeof name !== 'string' ||
      name.length > MAX_NAME_LENGTH ||
      !NAME.test(name) ||
      name === 'part'
    ) {
      const rule = `up to ${MAX_NAME_LENGTH} printable characters, with no : or \\, and no . or _ at the start or after a /`;
      throw new HowdahError(
        'BAD_RECORD',
        `${show(name)} cannot name an output. Use ${rule}; "part" is taken.`,
      );
    }
    if (this.writers.size === MAX_NAMED_OUTPUTS) {
      const problem = `One task may write to at most ${MAX_NAMED_OUTPUTS} named outputs.`;
      throw new HowdahError(
        'BAD_RECORD',
        `${problem} Write them from reduce, and use more reducers.`,
      );
    }
    const format = this.task.job.namedOutput(name);
    const writer = new LazyWriter(() => this.files.open(format, autoCodecs, name));
    this.writers.set(name, writer);
    return writer;
  }
}

/** Opening a file takes time, and `collect` cannot wait. So the first pair waits for a `drain`. */
class LazyWriter implements RecordWriter {
  private writer?: RecordWriter;
  private first?: readonly [unknown, unknown];

  constructor(private readonly open: () => Promise<RecordWriter>) {}

  get isFull(): boolean {
    return this.writer?.isFull ?? true;
  }

  collect(key: unknown, value: unknown): void {
    if (this.writer) this.writer.collect(key, value);
    else this.first = [key, value];
  }

  async drain(): Promise<void> {
    if (!this.writer) {
      this.writer = await this.open();
      this.writer.collect(...required(this.first, 'the first pair of a named output'));
    }
    if (this.writer.isFull) await this.writer.drain();
  }

  async close(): Promise<void> {
    await this.writer?.close();
  }
}
