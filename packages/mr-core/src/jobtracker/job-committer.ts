import {
  baseName,
  childPath,
  hasCode,
  HowdahError,
  isJobId,
  parentPath,
  statusIfExists,
  taskOf,
  type AttemptId,
  type FileSystem,
  type JobId,
  type WrittenFile,
} from '@howdah/contracts';
import { concurrently } from '@howdah/flow';
import { OutputCommitter } from '../committer.js';
import { hasBothNames, listIfExists, moveOnce, replaceFile } from './store/files.js';

const SUCCESS = '_SUCCESS';

/** One file of a job's output. */
export interface OutputFile {
  /** The attempt that wrote it. */
  readonly attempt: AttemptId;
  /** Its path within the output folder, such as `2024/part-r-00000`. */
  readonly name: string;
  /** Missing from the outcomes that version 0.1.3 and earlier recorded. */
  readonly sizeBytes?: number;
}

/** A winning attempt that has committed, and what it says that it wrote. */
export interface CommittedAttempt {
  readonly attempt: AttemptId;
  /** The files of its last status update. */
  readonly files?: readonly WrittenFile[];
}

/**
 * The JobTracker's side of the commit. Every step can be repeated after a crash. The folder
 * `_temporary/<job>` is the job's lock on the output. It is made first and removed last, and without
 * it the job moves and removes no file.
 *
 * @example
 * ```ts
 * const committer = new JobCommitter(fileSystem, '/out', job);
 * await committer.setupJob();
 * // The tasks run, and one attempt of each commits.
 * await committer.commitJob(await committer.listFiles(committedAttempts));
 * ```
 *
 * @see [The commit](manual:commit)
 * @see [MR-8](manual:spec/mapreduce#mr-8)
 */
export class JobCommitter extends OutputCommitter {
  constructor(
    fileSystem: FileSystem,
    output: string,
    private readonly job: JobId,
  ) {
    super(fileSystem, output);
  }

  /**
   * The highest folder that {@link setupJob} would have to make.
   * @throws `ALREADY_EXISTS` if the output folder exists.
   */
  async findNewFolder(): Promise<string> {
    await this.checkOutput();
    let folder = this.output;
    while (!(await statusIfExists(this.fileSystem, parentPath(folder))))
      folder = parentPath(folder);
    return folder;
  }

  /**
   * Makes the output folder. Of two jobs that want the same one, only one gets it.
   * @throws `ALREADY_EXISTS`
   */
  async setupJob(): Promise<void> {
    if (await this.holdsLock()) return this.clearAttempts();
    const newLock = childPath(this.output, `_${this.job}`);
    try {
      const entries = await listIfExists(this.fileSystem, this.output);
      if (!entries.every(({ path }) => isJobId(baseName(path).slice(1))))
        throw this.alreadyExists();
      // A rename is atomic, so only one job gets the lock, and the lock already names that job.
      await this.fileSystem.mkdirs(childPath(newLock, this.job));
      await this.fileSystem.rename(newLock, this.temporary);
    } catch (error) {
      if (!hasCode(error, 'ALREADY_EXISTS')) throw error;
      await this.fileSystem.delete(newLock, { recursive: true });
      throw this.alreadyExists();
    }
  }

  /**
   * The files that `attempts` have committed.
   * @throws `ALREADY_EXISTS` if two of them want one name; `NOT_FOUND` if the output was removed;
   *   `CORRUPT_DATA` if a file is not as its attempt wrote it.
   */
  async listFiles(attempts: readonly CommittedAttempt[]): Promise<OutputFile[]> {
    if (!(await this.holdsLock())) throw this.removed();
    const listings = await concurrently(attempts, async ({ attempt, files: written }) => {
      if (!written) {
        const remedy = 'Its launcher must pass each statusUpdate on whole (LAUNCH-9).';
        throw new HowdahError('INTERNAL', `${attempt} has not reported its files. ${remedy}`);
      }
      const found = await this.filesOf(attempt, '');
      checkSizes(written, found);
      return found;
    });
    const files = listings.flat();
    checkNames(files);
    return files;
  }

  /**
   * Publishes `files`, and writes `_SUCCESS` unless the job has asked for none.
   * @throws `CORRUPT_DATA` if one has changed since it was listed.
   */
  async commitJob(files: readonly OutputFile[], marksSuccess = true): Promise<void> {
    if (!(await this.holdsLock())) {
      // With no marker, only the files can show that an earlier try got to its end.
      if (!marksSuccess) return checkSizes(files, await this.publishedIn(foldersOf(files)));
      if (await statusIfExists(this.fileSystem, this.outputPathOf(SUCCESS))) return;
      throw this.removed();
    }
    await concurrently(foldersOf(files), (folder) =>
      this.fileSystem.mkdirs(this.outputPathOf(folder)),
    );
    await concurrently(files, (file) =>
      moveOnce(this.fileSystem, this.sourceOf(file), this.outputPathOf(file.name)),
    );
    checkSizes(files, await this.publishedIn(foldersOf(files)));
    if (marksSuccess) await replaceFile(this.fileSystem, this.outputPathOf(SUCCESS), []);
    await this.fileSystem.delete(this.temporary, { recursive: true });
  }

  /** Removes all that the job wrote, and the folders from `newFolder` down that nobody else has used. */
  async abortJob(files: readonly OutputFile[], newFolder: string): Promise<void> {
    if (await this.holdsLock()) {
      await this.fileSystem.delete(this.outputPathOf(SUCCESS));
      await concurrently(files, async (file) => {
        const [source, target] = [this.sourceOf(file), this.outputPathOf(file.name)];
        const wasPublished =
          !(await statusIfExists(this.fileSystem, source)) ||
          (await hasBothNames(this.fileSystem, source, target));
        if (wasPublished) await this.fileSystem.delete(target);
      });
      for (const folder of foldersOf(files).reverse())
        await this.removeIfEmpty(this.outputPathOf(folder));
      await this.fileSystem.delete(this.temporary, { recursive: true });
    }
    await this.fileSystem.delete(this.outputPathOf(`_${this.job}`), { recursive: true });
    for (let folder = this.output; folder.length >= newFolder.length; folder = parentPath(folder)) {
      await this.removeIfEmpty(folder);
    }
  }

  private async holdsLock(): Promise<boolean> {
    return !!(await statusIfExists(this.fileSystem, childPath(this.temporary, this.job)));
  }

  /** A job that starts over has no use for what its earlier attempts wrote. */
  private async clearAttempts(): Promise<void> {
    const entries = await this.fileSystem.list(this.temporary);
    await concurrently(
      entries.filter(({ path }) => baseName(path) !== this.job),
      ({ path }) => this.fileSystem.delete(path, { recursive: true }),
    );
  }

  private async filesOf(attempt: AttemptId, folder: string): Promise<OutputFile[]> {
    const top = this.committedPath(attempt);
    const files: OutputFile[][] = [];
    for (const { type, path, sizeBytes } of await listIfExists(this.fileSystem, top + folder)) {
      const relative = path.slice(top.length);
      files.push(
        type === 'file'
          ? [{ attempt, name: relative.slice(1), sizeBytes }]
          : await this.filesOf(attempt, relative),
      );
    }
    return files.flat();
  }

  /** The files in the output folder itself, and in `folders` within it. */
  private async publishedIn(folders: readonly string[]): Promise<WrittenFile[]> {
    const paths = [this.output, ...folders.map((folder) => this.outputPathOf(folder))];
    const listings = await concurrently(paths, (path) => this.fileSystem.list(path));
    return listings
      .flat()
      .filter(({ type }) => type === 'file')
      .map(({ path, sizeBytes }) => ({
        name: path.slice(this.outputPathOf('').length),
        sizeBytes,
      }));
  }

  private async removeIfEmpty(folder: string): Promise<void> {
    if ((await statusIfExists(this.fileSystem, folder))?.type !== 'directory') return;
    await this.fileSystem.delete(folder).catch((error: unknown) => {
      if (!hasCode(error, 'DIRECTORY_NOT_EMPTY')) throw error;
    });
  }

  private sourceOf({ attempt, name }: OutputFile): string {
    return childPath(this.committedPath(attempt), name);
  }

  private outputPathOf(name: string): string {
    return childPath(this.output, name);
  }

  private removed(): HowdahError {
    return new HowdahError('NOT_FOUND', `${this.temporary} was removed while the job was running.`);
  }
}

/** The folders that `files` lie in, each after its parent. */
function foldersOf(files: readonly OutputFile[]): string[] {
  const folders = files.flatMap(({ name }) =>
    [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)),
  );
  return [...new Set(folders)];
}

type SizedFile = Pick<OutputFile, 'name' | 'sizeBytes'>;

function checkSizes(expected: readonly SizedFile[], found: readonly SizedFile[]): void {
  const sizes = new Map(found.map(({ name, sizeBytes }) => [name, sizeBytes]));
  for (const { name, sizeBytes } of expected) {
    const size = sizes.get(name);
    if (size !== undefined && size === (sizeBytes ?? size)) continue;
    const problem = size === undefined ? 'is missing' : `has ${size} bytes, not ${sizeBytes}`;
    const remedy = 'Do not change the output folder while a job runs. Run the job again.';
    throw new HowdahError('CORRUPT_DATA', `${name}, which a task wrote, ${problem}. ${remedy}`);
  }
}

function checkNames(files: readonly OutputFile[]): void {
  const folders = new Set(foldersOf(files));
  const writers = new Map<string, AttemptId>();
  for (const { attempt, name } of files) {
    const refuse = (problem: string): never => {
      throw new HowdahError('ALREADY_EXISTS', `${taskOf(attempt)} wrote ${name}, ${problem}`);
    };
    const other = writers.get(name);
    if (other) refuse(`and so did ${taskOf(other)}. Put each task's number in its files' names.`);
    if (folders.has(name)) refuse('which another task uses as a folder.');
    if (/^(_SUCCESS|_temporary)(\/|$)/.test(name)) refuse("which is the committer's own name.");
    writers.set(name, attempt);
  }
}
