// The work behind `howdah fs`, on HDFS and local files alike.
export * from './changes.js';
export * from './content.js';
export * from './copy.js';
export * from './modes.js';
export * from './places.js';
export { storeFile, type WriteOptions } from './staging.js';
export * from './volume.js';
export * from './walk.js';
