/**
 * The `howdah` command. It parses arguments and prints; the work is done elsewhere.
 *
 * @example
 * ```ts
 * process.exitCode = await howdah(['run', 'wordcount', 'books', 'counts']);
 * ```
 *
 * @packageDocumentation
 */
export * from './process.js';
export * from './program.js';
