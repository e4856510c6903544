import { HowdahError } from '@howdah/contracts';
import { memoryFileSystem } from './memory-file-system.js';
import { wrap } from './wrap.js';

/** A file system with some of its members replaced. */
export const fileSystem = (change) => () => {
  const fixture = memoryFileSystem();
  const changed = (inner) => wrap(inner, change(inner));
  const crash = () => fixture.crash().then(changed);
  return { ...fixture, fileSystem: changed(fixture.fileSystem), crash };
};

/** A file system with some members of each writer replaced. */
export const writers = (change) =>
  fileSystem((inner) => ({
    async create(path, options) {
      const writer = await inner.create(path, options);
      return wrap(writer, change(writer, inner, path));
    },
  }));

/** A file system that changes what `status` tells. */
export const statuses = (change) =>
  fileSystem((inner) => ({
    status: (path) => inner.status(path).then((status) => ({ ...status, ...change(status) })),
  }));

/** A file system that changes what `list` tells. */
export const listings = (change) =>
  fileSystem((inner) => ({ list: async (path) => change(await inner.list(path), path) }));

export const nothing = async () => undefined;
export const refuse = (code) => Promise.reject(new HowdahError(code, 'No.'));
export const exists = (inner, path) => inner.status(path).then(Boolean, () => false);

export async function readAll(chunks) {
  const parts = [];
  for await (const chunk of chunks) parts.push(chunk);
  return Buffer.concat(parts);
}
