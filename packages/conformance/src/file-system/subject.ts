import { childPath, type CreateOptions, type FileSystem, type FileWriter } from '@howdah/contracts';
import { clausesOn, type Capability, type Trial } from '../clause.js';
import { expectBytes, expectThat, show, type Calls } from '../expect.js';
import { KIB, MIB } from '../payloads.js';
import { readWhole } from '../read-whole.js';
import { expectNames } from './expect-names.js';

/** Declares a clause of the file system's spec. */
export const clause = clausesOn<FileSystemSubject>();

/** A file system, and a directory in it for one trial. */
export interface FileSystemFixture {
  /** The file system under test. */
  readonly fileSystem: FileSystem;
  /** An empty directory to work in. The clause on deleting the root runs only if this is `/`. */
  readonly root: string;
  /** Called when the trial is over. */
  close?(): unknown;
  /** An optional capability: simulates a power cut, and resolves to the file system after its restart. */
  crash?(): Promise<FileSystem>;
  /** An optional capability: given `{ location }`, the factory opens these same files, in any process. */
  readonly location?: string;
  /** An optional capability, for a file system on other machines: ways to make those fail. */
  readonly faults?: FileSystemFaults;
}

/** The faults that a fixture can cause. Each is optional. Two of them resolve to the function that ends the fault. */
export interface FileSystemFaults {
  /** Changes stored bytes in every copy of every file, as a bad disk would. */
  damage?(): Promise<void>;
  /** Makes the machines that hold the files' bytes unreachable. */
  disconnect?(): Promise<() => unknown>;
  /** Makes the server refuse changes for now, as a NameNode in safe mode does. */
  refuseChanges?(): Promise<() => unknown>;
  /** Moves the client's clock on, as if its process had been stopped for that long. */
  suspend?(durationMs: number): void;
}

/**
 * Makes a {@link FileSystemFixture}. It gets an argument only if its fixtures have a `location`. The
 * fixture that it then makes has the first one's `root` and files, and its `close` removes nothing.
 */
export type FileSystemFixtureFactory = (options?: {
  readonly location?: string;
}) => FileSystemFixture | Promise<FileSystemFixture>;

/** The capability of a clause that simulates a power cut. */
export const needsCrash: Capability<FileSystemSubject> = {
  description: 'a fixture with a `crash` method',
  isDeclaredBy: ({ fixture }) => fixture.crash !== undefined,
};

const RESULT_NAMES = { create: 'writer', read: 'chunks', [Symbol.asyncIterator]: 'reader' };

/** A fresh fixture. Its helpers take names relative to the root, such as `a/b`. */
export interface FileSystemSubject {
  readonly fs: FileSystem;
  readonly factory: FileSystemFixtureFactory;
  readonly fixture: FileSystemFixture;
  readonly trial: Trial;
  /** Calls the fixture's `crash`, and gives the same helpers for the file system after it. */
  crash(): Promise<FileSystemSubject>;
  /** Opens the fixture's `location` again in this process, and gives the same helpers for that. */
  reopen(): Promise<FileSystemSubject>;
  /** The absolute path of `name`. It is not normalized. */
  at(name: string): string;
  /** Makes a file, whose writer is aborted after the trial. */
  create(name: string, options?: CreateOptions): Promise<FileWriter>;
  /** Makes a file of these chunks, and closes it. */
  put(name: string, ...chunks: Uint8Array[]): Promise<void>;
  /** Expects a file to hold exactly these chunks. */
  expectFile(name: string, ...chunks: Uint8Array[]): Promise<void>;
  /** Expects exactly these below the root. A directory's name ends in a slash. */
  expectTree(...names: string[]): Promise<void>;
}

/** Makes a {@link FileSystemSubject}. */
export async function openFileSystem(
  factory: FileSystemFixtureFactory,
  trial: Trial,
): Promise<FileSystemSubject> {
  const fixture = await factory();
  const form = 'The factory should give { fileSystem, root }, where root is an empty directory.';
  expectThat(fixture?.fileSystem && typeof fixture.root === 'string', form);
  trial.defer(() => fixture.close?.());
  const subject = subjectOf(fixture.fileSystem, { factory, fixture, trial });
  // The clauses delete and overwrite, so they must never run on real files.
  const isEmpty = (await subject.fs.list(fixture.root)).length === 0;
  expectThat(isEmpty, `${fixture.root} should be an empty directory.`);
  return subject;
}

/** The helpers for a file system that holds the files of `fixture`. */
export function subjectOf(
  fileSystem: FileSystem,
  origin: Pick<FileSystemSubject, 'factory' | 'fixture' | 'trial'>,
): FileSystemSubject {
  const { factory, fixture, trial } = origin;
  const fs = trial.watch('fileSystem', fileSystem, RESULT_NAMES);
  const { root } = fixture;
  const at = (name: string): string => childPath(root, name);

  async function create(name: string, options?: CreateOptions): Promise<FileWriter> {
    const writer = await fs.create(at(name), options);
    trial.defer(() => writer.abort());
    return writer;
  }

  async function treeOf(directory: string): Promise<string[]> {
    const names: string[] = [];
    for (const { path, type } of await fs.list(directory)) {
      const name = path.slice(at('').length);
      expectThat(path.length > directory.length, `The directory ${directory} lists ${path}.`);
      names.push(...(type === 'file' ? [name] : [`${name}/`, ...(await treeOf(path))]));
    }
    return names;
  }

  return {
    fs,
    factory,
    fixture,
    trial,
    crash: async () => subjectOf(await fixture.crash!(), origin),
    async reopen() {
      const again = await factory({ location: fixture.location });
      trial.defer(() => again.close?.());
      return subjectOf(again.fileSystem, origin);
    },
    at,
    create,
    async put(name, ...chunks) {
      const isLarge = chunks.some((chunk) => chunk.length > 64 * KIB);
      const writer = await create(name, isLarge ? { blockSizeBytes: MIB } : undefined);
      for (const chunk of chunks) await writer.write(chunk);
      await writer.close();
    },
    async expectFile(name, ...chunks) {
      expectBytes(`The file ${show(name)}`, await readWhole(fs, at(name)), Buffer.concat(chunks));
    },
    async expectTree(...names) {
      expectNames('The tree below the root', (await treeOf(root)).sort(), names.sort());
    },
  };
}

/** Every call that only reads `path`. */
export function lookUps(fs: FileSystem, path: string): Calls {
  const shown = show(path);
  return {
    [`status(${shown})`]: () => fs.status(path),
    [`list(${shown})`]: () => fs.list(path),
    [`read(${shown})`]: () => readWhole(fs, path),
    [`blockLocations(${shown})`]: () => fs.blockLocations(path),
  };
}
