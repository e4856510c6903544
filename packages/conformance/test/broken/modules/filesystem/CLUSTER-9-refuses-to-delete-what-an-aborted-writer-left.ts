import { fileSystem, refuse } from '../../../support/change-file-system.js';

export default fileSystem((inner) => {
  const unfinished = new Set<string>();
  return {
    async create(path, options) {
      const writer = await inner.create(path, options);
      unfinished.add(path);
      return { ...writer, close: () => writer.close().finally(() => unfinished.delete(path)) };
    },
    delete: (path, options) =>
      [...unfinished].some((file) => file.startsWith(`${path}/`))
        ? refuse('PERMISSION_DENIED')
        : inner.delete(path, options),
  };
});
