/**
 * The `howdah` command. It parses arguments and prints results; other packages do the work.
 *
 * @example
 * ```ts
 * import { howdah } from '@howdah/cli';
 *
 * process.exitCode = await howdah(['run', 'wordcount', 'books', 'counts']);
 * ```
 *
 * @packageDocumentation
 */
export { main } from './process.js';
export { howdah } from './program.js';
