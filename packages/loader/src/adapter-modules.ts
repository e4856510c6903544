import { mkdtemp, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { HowdahError, messageOf } from '@howdah/contracts';
import { resolveLocalPath } from '@howdah/fs-local';
import type { Plugin } from 'esbuild';
import { compile } from './compile.js';

/** What an adapter may import without installing it. If one is not found, the other is used. */
const PROVIDED = ['howdah', '@howdah/contracts'];

/** Somebody else's adapter, as a user has named it. */
export interface AdapterName {
  /** Its port, such as `transport`. */
  readonly kind: string;
  /** A file, which may be TypeScript, or an installed package. */
  readonly name: string;
  /** The names that the user could have given instead. */
  readonly ours: readonly string[];
}

/**
 * Compiles an adapter into `directory`, and resolves to a URL that any process can import.
 * @throws `INVALID_ARGUMENT`
 */
export async function compileAdapter(adapter: AdapterName, directory: string): Promise<string> {
  const { kind, name, ours } = adapter;
  const isFile = /^[./]|\.[cm]?[jt]s$/.test(name);
  const unknown = `There is no ${kind} "${name}". Use ${ours.join(', ')}, the path of a module, or an installed package.`;
  const code = await (isFile ? compileFile(adapter) : compilePackage(adapter)).catch(
    (error: unknown) => {
      throw messageOf(error).includes('compile: Could not resolve')
        ? new HowdahError('INVALID_ARGUMENT', unknown)
        : error;
    },
  );
  const path = join(await mkdtemp(join(directory, `${kind}-`)), 'adapter.mjs');
  await writeFile(path, code);
  return pathToFileURL(path).href;
}

/**
 * The factory that an adapter's module exports by default.
 * @throws `INVALID_ARGUMENT`
 */
export function factoryOf(kind: string, module: { readonly default?: unknown }): unknown {
  if (typeof module.default === 'function') return module.default;
  const problem = `The ${kind}'s module must have a default export: a function that makes a ${kind}.`;
  throw new HowdahError('INVALID_ARGUMENT', problem);
}

async function compileFile(adapter: AdapterName): Promise<string> {
  const path = resolveLocalPath(adapter.name);
  // So that it finds the files beside it, such as a worker's program.
  const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
  const define = Object.entries(meta).map(([key, value]): [string, string] => [
    `import.meta.${key}`,
    JSON.stringify(value),
  ]);
  return bundle(adapter, path, packagesStayInstalled(), Object.fromEntries(define));
}

/** A package is copied only if it could not find Howdah from where it is installed. */
async function compilePackage(adapter: AdapterName): Promise<string> {
  let lacksHowdah = false;
  const copying = packagesStayInstalled(adapter.name, () => (lacksHowdah = true));
  const [copy] = await Promise.allSettled([bundle(adapter, adapter.name, copying)]);
  return lacksHowdah && copy.status === 'fulfilled'
    ? copy.value
    : bundle(adapter, adapter.name, packagesStayInstalled());
}

async function bundle(
  { kind, name }: AdapterName,
  entry: string,
  plugin: Plugin,
  define?: Record<string, string>,
): Promise<string> {
  const contents = `import * as module from ${JSON.stringify(entry)}; export default module.default;`;
  const [script] = await compile(`The ${kind} ${name}`, 'INVALID_ARGUMENT', {
    stdin: { contents, resolveDir: process.cwd() },
    plugins: [plugin],
    define,
  });
  return script!.text;
}

/** Packages are imported from where they are installed, since some have parts that cannot move. */
function packagesStayInstalled(except?: string, onProvided?: () => void): Plugin {
  const here = dirname(fileURLToPath(import.meta.url));
  return {
    name: 'packages-stay-installed',
    setup(build) {
      build.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (pluginData || isBuiltin(path) || path === except) return undefined;
        // An adapter that has been compiled before imports its packages in this way.
        if (path.startsWith('file:')) return { path, external: true };
        const find = async (name: string, from: string): Promise<string> =>
          (await build.resolve(name, { kind, resolveDir: from, pluginData: true })).path;
        let found = await find(path, resolveDir);
        if (!found && PROVIDED.includes(path)) {
          onProvided?.();
          for (const name of PROVIDED) found ||= await find(name, here);
        }
        if (!found) return undefined;
        // A package or a tsconfig alias may lead to TypeScript, which Node could not import.
        return /\.[cm]?tsx?$/.test(found)
          ? { path: found }
          : { path: pathToFileURL(found).href, external: true };
      });
    },
  };
}
