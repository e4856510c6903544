/**
 * Howdah's pages: the trace viewer, and those of the NameNode and the JobTracker.
 *
 * @example
 * ```ts
 * const { script, style } = await readBrowserBundle('trace');
 * ```
 *
 * @packageDocumentation
 */
export { readBrowserBundle, type BrowserBundle } from './browser-bundle.js';
export * from './views.js';
