import {
  baseName,
  childPath,
  hasCode,
  HowdahError,
  type AttemptId,
  type FileSystem,
  type TaskId,
} from '@howdah/contracts';
import { concurrently } from './concurrently.js';
import { taskOf } from './ids.js';
import { statusIfExists } from './paths.js';

/**
 * Hadoop's `FileOutputCommitter`. Output reaches its folder by two renames, so that nobody sees an
 * unfinished file, a losing attempt's file, or any file of a job that failed:
 *
 * ```text
 * out/_temporary/_attempt_.../part-r-00000     an attempt writes
 * out/_temporary/task_.../part-r-00000         the one attempt that is allowed to commits
 * out/part-r-00000, then out/_SUCCESS          the job commits
 * ```
 */
export class OutputCommitter {
  private readonly temporary: string;
  private readonly published: string[] = [];

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly output: string,
  ) {
    this.temporary = childPath(output, '_temporary');
  }

  /**
   * Makes sure that the job will overwrite nothing.
   * @throws `ALREADY_EXISTS`
   */
  async checkOutput(): Promise<void> {
    if (await statusIfExists(this.fileSystem, this.output)) throw this.taken();
  }

  /**
   * Makes the output folder. Of two jobs that want the same one, only one gets it.
   * @throws `ALREADY_EXISTS`
   */
  async setupJob(): Promise<void> {
    await this.checkOutput();
    await this.touch(childPath(this.temporary, '_claimed')).catch((error: unknown) => {
      throw hasCode(error, 'ALREADY_EXISTS') ? this.taken() : error;
    });
  }

  /** The folder in which an attempt writes. */
  workPath(attempt: AttemptId): string {
    return childPath(this.temporary, `_${attempt}`);
  }

  /** Makes an attempt's files those of its task. */
  async commitTask(attempt: AttemptId): Promise<void> {
    const committed = childPath(this.temporary, taskOf(attempt));
    // An earlier attempt may have died between its rename and its report.
    await this.fileSystem.delete(committed, { recursive: true });
    await this.fileSystem.rename(this.workPath(attempt), committed);
  }

  /** Publishes the files of `tasks`, which have committed, and then marks the job a success. */
  async commitJob(tasks: readonly TaskId[]): Promise<void> {
    await concurrently(tasks, async (task) => {
      for (const { path } of await this.fileSystem.list(childPath(this.temporary, task))) {
        const target = childPath(this.output, baseName(path));
        await this.fileSystem.rename(path, target);
        this.published.push(target);
      }
    });
    await this.fileSystem.delete(this.temporary, { recursive: true });
    const marker = childPath(this.output, '_SUCCESS');
    this.published.push(marker);
    await this.touch(marker);
  }

  /** Removes all that the job wrote, and the folder too unless someone else has used it. */
  async abortJob(): Promise<void> {
    for (const path of [...this.published.toReversed(), this.temporary]) {
      await this.fileSystem.delete(path, { recursive: true });
    }
    await this.fileSystem.delete(this.output).catch((error: unknown) => {
      if (!hasCode(error, 'DIRECTORY_NOT_EMPTY')) throw error;
    });
  }

  private async touch(path: string): Promise<void> {
    await (await this.fileSystem.create(path)).close();
  }

  private taken(): HowdahError {
    const uri = `${this.fileSystem.scheme}:${this.output}`;
    const remedy = 'A job never overwrites: remove it, or name a new folder.';
    return new HowdahError('ALREADY_EXISTS', `The output ${uri} already exists. ${remedy}`);
  }
}
