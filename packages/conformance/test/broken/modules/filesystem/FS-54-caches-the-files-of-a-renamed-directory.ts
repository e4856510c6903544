import { fileSystem } from '../../../support/change-file-system.js';

export default fileSystem((inner) => {
  const cache = new Map();
  return {
    async blockLocations(path) {
      if (!cache.has(path)) cache.set(path, await inner.blockLocations(path));
      return cache.get(path);
    },
    create: (path, options) => inner.create(path, options).finally(() => cache.delete(path)),
    delete: (path, options) => inner.delete(path, options).finally(() => cache.clear()),
    rename: (from, to) => inner.rename(from, to).finally(() => cache.delete(from)),
  };
});
