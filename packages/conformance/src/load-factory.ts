import { importAdapter, loadAdapter } from '@howdah/loader';
import type { PortName } from './adapter-modules.js';

/** The built-in file systems and launchers. Only the one that is asked for is loaded. */
const builtIn: Readonly<Record<string, () => Promise<unknown>>> = {
  local: async () => (await import('./file-system/local-fixture.js')).localFixture,
  hdfs: async () => (await import('./file-system/hdfs-fixture.js')).hdfsFixture,
  'in-process': async () => (await import('@howdah/launcher-process')).inProcessDiskLauncher,
  'child-process': async () => (await import('@howdah/launcher-process')).childProcessLauncher,
};

/** Resolves to the factory of an adapter, whose specifier is from `resolveAdapterModule`. */
export async function loadFactory(port: PortName, specifier: string): Promise<unknown> {
  if (specifier.startsWith('file:')) return importAdapter(port, specifier);
  if (port !== 'filesystem' && port !== 'launcher') return loadAdapter(port, specifier);
  return builtIn[specifier]!();
}
