/**
 * All that a job's own code may use. A job gets it by importing `howdah`.
 *
 * @packageDocumentation
 */
export { autoKey, autoValue, MapFileReader, writables } from '@howdah/io';
export type { ByteWriter, Codec, RawComparator } from '@howdah/io';
export * from './formats/csv/input.js';
export * from './formats/csv/output.js';
export type * from './formats/input-format.js';
export * from './formats/json-lines.js';
export * from './formats/n-line-input.js';
export * from './formats/null-output.js';
export type * from './formats/output-format.js';
export * from './formats/range-input.js';
export * from './formats/sequence/input.js';
export * from './formats/sequence/output.js';
export type { TextInput, TextOptions } from './formats/text-format.js';
export * from './formats/text-input.js';
export * from './formats/text-output.js';
export type * from './context.js';
export * from './definition.js';
export { hashPartition } from './hash-partition.js';
export { named } from './named.js';
export { defineInput, defineJob } from './define.js';
