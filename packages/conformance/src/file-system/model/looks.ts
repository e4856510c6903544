/* Compares all that can be seen of a file system with the model. */
import { baseName, type FileStatus } from '@howdah/contracts';
import { expectBytes, expectCodes, expectEqual, expectThat, show } from '../../expect.js';
import { underClause } from '../../problems.js';
import { readWhole } from '../../read-whole.js';
import { expectNames } from '../expect-names.js';
import { lookUps, type FileSystemSubject } from '../subject.js';
import type { Look } from './steps.js';
import { parentOf, type Entry, type Tree } from './tree.js';

/** Takes one step that only looks. */
export async function look(subject: FileSystemSubject, tree: Tree, step: Look): Promise<void> {
  if (step.do === 'look at all') {
    for (const [path] of tree.within('')) await lookAt(subject, tree, path);
    return;
  }
  const { fs, at } = subject;
  const { path } = step;
  const entry = tree.get(path);
  if (step.do === 'look' || entry?.type !== 'file' || entry.writer)
    return lookAt(subject, tree, path);
  try {
    if (step.do === 'read') {
      const range = { offset: step.offset, length: step.length };
      const expected = entry.bytes.subarray(range.offset).subarray(0, range.length);
      const what = `The range ${show(range)} of ${show(path)}`;
      await underClause('FS-23', async () =>
        expectBytes(what, await readWhole(fs, at(path), range), expected),
      );
    } else {
      for await (const chunk of fs.read(at(path))) {
        expectBytes(
          `The first chunk of ${show(path)}`,
          chunk,
          entry.bytes.subarray(0, chunk.length),
        );
        break;
      }
    }
  } catch (error) {
    // If the whole file is wrong too, the fault is not in the reading of a part.
    await lookAt(subject, tree, path);
    throw error;
  }
}

async function lookAt(subject: FileSystemSubject, tree: Tree, path: string): Promise<void> {
  const { fs, at, fixture } = subject;
  if (tree.isInOpenFile(path)) {
    // Any answer is right, but a cache must not keep it once the file is closed.
    await Promise.allSettled([fs.status(at(path)), fs.list(at(path)), fs.blockLocations(at(path))]);
    return;
  }
  const entry = tree.get(path);
  const absolute = path === '' ? fixture.root : at(path);
  const clause = tree.clauseFor(path);
  if (!entry) return underClause(clause, () => expectCodes(lookUps(fs, absolute), 'NOT_FOUND'));

  const status = await underClause(clause, () => fs.status(absolute));
  await expectStatus(`The status of ${show(path)}`, status, absolute, entry, clause);
  if (entry.type === 'directory') return lookAtChildren(subject, tree, path, absolute);
  await underClause(clause, () => subject.expectFile(path, entry.bytes));
  await underClause('FS-29', async () => {
    const blocks = await fs.blockLocations(absolute);
    const { sizeBytes, blockSizeBytes } = status;
    const expected = Array.from({ length: Math.ceil(sizeBytes / blockSizeBytes) }, (_, index) => [
      index * blockSizeBytes,
      Math.min(blockSizeBytes, sizeBytes - index * blockSizeBytes),
    ]);
    const found = blocks.map((block) => [block.offset, block.sizeBytes]);
    expectEqual(`The offset and size of each block of ${show(path)}`, found, expected);
  });
  await underClause('FS-9', async () => {
    const listed = (await fs.list(absolute)).map((one) => ({ ...one }));
    expectEqual(`The listing of ${show(path)}`, listed, [{ ...(await fs.status(absolute)) }]);
  });
}

async function lookAtChildren(
  { fs, at }: FileSystemSubject,
  tree: Tree,
  directory: string,
  absolute: string,
): Promise<void> {
  const what = `The listing of ${show(absolute)}`;
  const children = tree.within(directory).filter(([path]) => path && parentOf(path) === directory);
  const closed = new Map(children.filter(([, { writer }]) => !writer));
  const nameOf = ({ path }: FileStatus): string => path.slice(at('').length);
  // A file that is being written may be listed or not, and so may a hidden file that stands in for it.
  const isFree = (status: FileStatus): boolean =>
    tree.isInOpenFile(nameOf(status)) ||
    (tree.openFiles().length > 0 &&
      /^[._]/.test(baseName(status.path)) &&
      !closed.has(nameOf(status)));
  const listed = (await underClause('FS-7', () => fs.list(absolute))).filter((one) => !isFree(one));

  const [found, expected] = [listed.map(nameOf), [...closed.keys()]];
  const wrong = [...found, ...expected].find((path) => found.includes(path) !== closed.has(path));
  await underClause(wrong === undefined ? 'FS-8' : tree.clauseFor(wrong), () =>
    expectNames(what, found, expected),
  );
  for (const status of listed) {
    const path = nameOf(status);
    await expectStatus(
      `${what}, for ${show(path)}`,
      status,
      at(path),
      closed.get(path)!,
      tree.clauseFor(path),
    );
  }
}

async function expectStatus(
  what: string,
  status: FileStatus,
  path: string,
  entry: Entry,
  clause: string,
): Promise<void> {
  await underClause(clause, () => {
    const facts = [status.path, status.type, status.sizeBytes];
    expectEqual(`${what}: the path, type and size`, facts, [path, entry.type, entry.bytes.length]);
  });
  await underClause('FS-4', () => {
    const isRight = [status.blockSizeBytes, status.replication].every((number) =>
      entry.type === 'file' ? number > 0 : number === 0,
    );
    expectThat(isRight, `${what} has a wrong block size or replication: ${show(status)}.`);
  });
  if (entry.type === 'directory') return;
  entry.version ??= status.version;
  await underClause('FS-41', () =>
    expectEqual(`${what}: the version`, status.version, entry.version),
  );
}
