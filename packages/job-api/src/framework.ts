/**
 * What the code that runs a job needs of the job API. A job itself needs none of it.
 *
 * @module
 */
export { configuredInput, configuredOutput } from './formats/class-names.js';
export { checkEncodings } from './formats/encodings.js';
export { formatSettings, readFormatSettings } from './formats/settings.js';
export { withSettings } from './formats/with-settings.js';
export { partitionOfHash } from './hash-partition.js';
export { NamedPair } from './named.js';
