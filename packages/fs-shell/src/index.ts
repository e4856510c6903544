/**
 * The work behind Hadoop's file system shell.
 *
 * @packageDocumentation
 */
export * from './append.js';
export * from './changes.js';
export * from './copy.js';
export * from './guard.js';
export { identityOf } from './identity.js';
export * from './merge.js';
export * from './modes.js';
export * from './places.js';
export { storeFile, type WriteOptions } from './staging.js';
export * from './tail.js';
export * from './volume.js';
export * from './walk.js';
