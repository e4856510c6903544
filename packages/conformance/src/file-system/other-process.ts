import type { FileSystem } from '@howdah/contracts';
import { needsModule, type Capability } from '../clause.js';
import { expectEqual } from '../expect.js';
import { startSecondProcess, type SecondProcess } from '../remote/second-process.js';
import type { Remote } from './remote.js';
import { subjectOf, type FileSystemSubject } from './subject.js';

/** The capability of a clause that calls {@link openInOtherProcess}. */
export const needsLocation: Capability<FileSystemSubject> = needsModule({
  description: 'a fixture with a `location`',
  isDeclaredBy: ({ fixture }) => fixture.location !== undefined,
});

/** A second process, and the usual helpers, whose calls are made there. */
export interface OtherProcess {
  readonly process: SecondProcess<Remote>;
  readonly subject: FileSystemSubject;
}

/** Starts a process that opens the files of `subject`. */
export async function openInOtherProcess(subject: FileSystemSubject): Promise<OtherProcess> {
  const { fixture, trial } = subject;
  const process = await startSecondProcess<Remote>('filesystem', trial);
  const { remote } = process;
  const root = await remote.open(fixture.location!);
  expectEqual("In a second process, the root of the fixture's location", root, fixture.root);
  const fileSystem: FileSystem = {
    scheme: subject.fs.scheme,
    status: remote.status,
    list: remote.list,
    mkdirs: remote.mkdirs,
    rename: remote.rename,
    delete: remote.delete,
    blockLocations: remote.blockLocations,
    async create(path, options) {
      const writer = await remote.create(path, options);
      return {
        write: (data) => remote.write(writer, data),
        close: () => remote.close(writer),
        abort: () => remote.abort(writer),
      };
    },
    async *read(path, range) {
      yield await remote.read(path, range);
    },
  };
  return { process, subject: subjectOf(fileSystem, subject) };
}
