/**
 * Loads users' job files and adapters.
 *
 * @packageDocumentation
 */
export { compileAdapter, factoryOf, type AdapterName } from './adapter-modules.js';
export { loadAdapter, resolveAdapter, type AdapterFactories, type Port } from './adapters.js';
export { bundleJob, nodeJobLoader } from './bundler.js';
export { compile } from './compile.js';
export { importAdapter } from './import-adapter.js';
export { waitingForAttempt } from './job-watcher.js';
export { compileAsync, importModule } from './late-code.js';
export { whenStuck } from './unsettled.js';
