/**
 * Loads users' job files and adapters.
 *
 * @example
 * ```ts
 * const [job] = await nodeJobLoader().load(await bundleJob('./longest-word.ts'));
 * ```
 *
 * @packageDocumentation
 */
export { compileAdapter, type AdapterName } from './adapter-modules.js';
export {
  loadAdapter,
  loadAdapters,
  loadTransport,
  resolveAdapter,
  resolveAdapters,
} from './adapters.js';
export { bundleJob, nodeJobLoader } from './bundler.js';
export { compile } from './compile.js';
export { importAdapter } from './import-adapter.js';
export { waitingForAttempt } from './job-watcher.js';
export {
  defaultAdapter,
  namesIn,
  PORT_NAMES,
  PORTS,
  type AdapterFactories,
  type AdapterNames,
  type Port,
  type PortInfo,
} from './ports.js';
export { compileAsync, importModule } from '#late-code';
export { checkProgram, programOf } from './programs.js';
export { SharedObjects, type Property } from './shared-objects.js';
export { showCallerFiles } from './side-files.js';
export { whenStuck } from './unsettled.js';
