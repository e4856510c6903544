import { localFiles } from '../../../support/change-local-files.js';

export default localFiles((inner) => {
  const cache = new Map();
  const clearing =
    (method) =>
    (...args) =>
      inner[method](...args).finally(() => cache.clear());
  return {
    async status(path) {
      if (!cache.has(path)) cache.set(path, await inner.status(path));
      return cache.get(path);
    },
    ...Object.fromEntries(
      ['create', 'mkdirs', 'rename', 'delete'].map((name) => [name, clearing(name)]),
    ),
  };
});
