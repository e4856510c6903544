/**
 * What Howdah needs from Node: task processes, Streaming, the job bundler, adapters loaded by name, local
 * files, and real time and chance.
 *
 * @example
 * ```ts
 * const bundle = await bundleJob('./longest-word.ts');
 * const job = await nodeJobLoader().load(bundle);
 * ```
 *
 * @packageDocumentation
 */
export * from './adapters.js';
export * from './bundler.js';
export * from './cache/lone-attempt.js';
export * from './child/launcher.js';
export * from './disk-launcher.js';
export * from './disk-scratch.js';
export * from './local-file-system.js';
export * from './slots.js';
export * from './streaming/index.js';
export * from './system.js';
