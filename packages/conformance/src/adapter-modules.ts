/* How a name that a user gives becomes an adapter's factory, in any process. */
import { compileAdapter, importAdapter, loadAdapter, resolveAdapter } from '@howdah/loader';

/** A port, as `howdah conform` names it. */
export type PortName = 'transport' | 'storage' | 'scheduler' | 'filesystem' | 'launcher';

/** The built-in adapters, for the two ports that a cluster does not choose by name. */
const builtIn: Record<'filesystem' | 'launcher', Record<string, () => Promise<unknown>>> = {
  filesystem: {
    local: async () => (await import('./file-system/local-fixture.js')).localFixture,
    hdfs: async () => (await import('./file-system/hdfs-fixture.js')).hdfsFixture,
  },
  launcher: {
    'in-process': async () => (await import('@howdah/launcher-process')).inProcessDiskLauncher,
    'child-process': async () => (await import('@howdah/launcher-process')).childProcessLauncher,
  },
};

/** Turns what a user typed into a specifier that {@link loadFactory} takes. A specifier stays as it is. */
export async function resolveAdapterModule(
  port: PortName,
  name: string,
  directory: string,
): Promise<string> {
  if (name.startsWith('file:')) return name;
  if (port !== 'filesystem' && port !== 'launcher') return resolveAdapter(port, name, directory);
  if (Object.hasOwn(builtIn[port], name)) return name;
  return compileAdapter({ kind: port, name, ours: Object.keys(builtIn[port]) }, directory);
}

/** Imports an adapter's module, and resolves to its factory. */
export async function loadFactory(port: PortName, specifier: string): Promise<unknown> {
  if (specifier.startsWith('file:')) return importAdapter(port, specifier);
  if (port !== 'filesystem' && port !== 'launcher') return loadAdapter(port, specifier);
  return builtIn[port][specifier]!();
}
