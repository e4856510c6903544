import { mkdtemp, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  HowdahError,
  messageOf,
  type SchedulerFactory,
  type StorageFactory,
  type TransportFactory,
} from '@howdah/contracts';
import type { Plugin } from 'esbuild';
import { compile } from './compile.js';

/** The factory that each port's adapters export. */
export interface AdapterFactories {
  /** Makes a transport. */
  readonly transport: TransportFactory;
  /** Makes a storage. */
  readonly storage: StorageFactory;
  /** Makes a scheduler. */
  readonly scheduler: SchedulerFactory;
}

/** A port whose adapter can be chosen by name. */
export type Port = keyof AdapterFactories;

type Importer = () => Promise<{ readonly default?: unknown }>;

const builtIn: Readonly<Record<Port, Readonly<Record<string, Importer>>>> = {
  transport: {
    tcp: () => import('@howdah/transport-tcp'),
    inproc: () => import('@howdah/transport-inproc'),
  },
  storage: {
    disk: () => import('@howdah/storage-disk'),
    memory: () => import('@howdah/storage-memory'),
  },
  scheduler: {
    fifo: () => import('@howdah/scheduler-fifo'),
  },
};

/**
 * Turns what a user typed into a specifier that {@link loadAdapter} takes in any process.
 * @param name - One of ours, such as `tcp`; a file, which may be TypeScript; or an installed package.
 * @param directory - Where to keep what has to be compiled.
 * @throws `INVALID_ARGUMENT`
 */
export async function resolveAdapter(port: Port, name: string, directory: string): Promise<string> {
  const short = name.replace(`@howdah/${port}-`, '');
  if (Object.hasOwn(builtIn[port], short)) return short;

  const isFile = /^[./]|\.[cm]?[jt]s$/.test(name);
  const unknown = `There is no ${port} "${name}". Use ${Object.keys(builtIn[port]).join(', ')}, the path of a module, or an installed package.`;
  const [script] = await compile(`The ${port} ${name}`, 'INVALID_ARGUMENT', {
    stdin: {
      contents: `import * as module from ${JSON.stringify(isFile ? resolve(name) : name)}; export default module.default;`,
      resolveDir: process.cwd(),
    },
    plugins: [packagesStayInstalled],
  }).catch((error: unknown) => {
    throw /compile\.\s+Could not resolve/.test(messageOf(error))
      ? new HowdahError('INVALID_ARGUMENT', unknown)
      : error;
  });
  const path = join(await mkdtemp(join(directory, `${port}-`)), 'adapter.mjs');
  await writeFile(path, script!.contents);
  return pathToFileURL(path).href;
}

/**
 * The factory that an adapter's module exports by default.
 * @throws `INVALID_ARGUMENT`
 */
export async function loadAdapter<P extends Port>(
  port: P,
  specifier: string,
): Promise<AdapterFactories[P]> {
  const importer: Importer = builtIn[port][specifier] ?? (() => import(specifier));
  const { default: factory } = await importer();
  if (typeof factory === 'function') return factory as AdapterFactories[P];
  const problem = `The ${port}'s module must have a default export: a function that makes a ${port}.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}

/** Packages are imported from where they are installed, since some have parts that cannot move. */
const packagesStayInstalled: Plugin = {
  name: 'packages-stay-installed',
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData || isBuiltin(path)) return undefined;
      const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
      return found.errors.length > 0
        ? undefined
        : { path: pathToFileURL(found.path).href, external: true };
    });
  },
};
