/**
 * All that a job's own code may use. A job gets it by importing `howdah`.
 *
 * @module
 */
export { autoKey, autoValue, writables } from '@howdah/io';
export type { ByteWriter, Codec, RawComparator } from '@howdah/io';
export type * from './formats/input-format.js';
export type * from './formats/output-format.js';
export * from './formats/text-input.js';
export * from './formats/text-output.js';
export * from './job/definition.js';
