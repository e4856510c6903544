/* Each kind of change to a large directory, whose listing an adapter is likely to cache, page or index. */
import { baseName } from '@howdah/contracts';
import { payload } from '../payloads.js';
import { expectNames } from './expect-names.js';
import type { FileSystemSubject } from './subject.js';

/** The size of each child that is a file, or `directory`. */
export type Children = Map<string, number | 'directory'>;

type Change = (subject: FileSystemSubject, children: Children) => Promise<void>;

/** In this order, they leave the directory `a` as it was. Most keep the number of its children. */
const changes: Record<string, Change> = {
  async 'a create'({ put }, children) {
    await put('a/part-5x', payload(1));
    children.set('part-5x', 1);
  },
  async 'an overwrite'({ create }, children) {
    const writer = await create('a/part-5x', { overwrite: true });
    await writer.write(payload(2));
    await writer.close();
    children.set('part-5x', 2);
  },
  async 'a rename within it'({ fs, at }, children) {
    await fs.rename(at('a/part-5x'), at('a/part-2x'));
    children.set('part-2x', 2).delete('part-5x');
  },
  async 'a rename out of it, and one into it'({ fs, at }, children) {
    await fs.rename(at('a/part-2x'), at('outside'));
    await fs.rename(at('outside'), at('a/first'));
    children.set('first', 2).delete('part-2x');
  },
  async 'a directory has replaced a file'({ fs, at }, children) {
    await fs.delete(at('a/first'));
    await fs.mkdirs(at('a/first'));
    children.set('first', 'directory');
  },
  async 'a delete, and a create that makes its parent'({ fs, at, put }, children) {
    await fs.delete(at('a/first'));
    await put('a/was-missing/file');
    children.set('was-missing', 'directory').delete('first');
  },
  async 'a recursive delete'({ fs, at }, children) {
    await fs.delete(at('a/was-missing'), { recursive: true });
    children.delete('was-missing');
  },
};

/** Expects a directory to list these children, in order, with their types and sizes. */
export async function expectChildren(
  what: string,
  { fs, at }: FileSystemSubject,
  directory: string,
  children: Children,
): Promise<void> {
  const describe = (name: string, size: number | 'directory' | undefined): string =>
    size === 'directory' ? `${name}/` : `${name} (${size} bytes)`;
  const found = (await fs.list(at(directory))).map(({ path, type, sizeBytes }) =>
    describe(baseName(path), type === 'file' ? sizeBytes : type),
  );
  const expected = [...children.keys()].sort().map((name) => describe(name, children.get(name)));
  expectNames(`${what}, the listing of ${children.size} children`, found, expected);
}

/** Makes each change to the directory `a` through `changer`, and expects `lister` to show it. */
export async function expectChangesListed(
  changer: FileSystemSubject,
  lister: FileSystemSubject,
  children: Children,
): Promise<void> {
  for (const [name, change] of Object.entries(changes)) {
    await change(changer, children);
    await expectChildren(`After ${name}`, lister, 'a', children);
  }
}
