/** See `subjects.js`. */
export const storages = [
  {
    name: 'memory',
    port: 'storage',
    files: ['packages/storage-memory/src'],
    module: "export { default } from './packages/storage-memory/src/index.ts';",
    harmless: [],
  },
  {
    name: 'disk',
    port: 'storage',
    files: ['packages/storage-disk/src'],
    module: "export { default } from './packages/storage-disk/src/index.ts';",
    harmless: [],
  },
  {
    name: 'sqlite',
    port: 'storage',
    files: ['examples/sqlite-storage'],
    module: "export { default } from './examples/sqlite-storage/index.ts';",
    harmless: [],
  },
];
