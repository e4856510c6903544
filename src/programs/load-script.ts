import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileAsync, importModule } from '@howdah/loader';
import { CachedScript } from './cached-script.js';

/** Keeps what V8 has compiled so far, for the next process that does work of this kind. */
type KeepCode = (use: string) => void;

/** What `tsup.howdah.ts` wraps a bundle in. It returns the bundle's exports. */
type Wrapper = (require: NodeJS.Require, url: string, lateCode: object) => unknown;

/**
 * Loads a bundle through V8's code cache.
 * @param program - The caller's file, which the bundle takes for its own.
 * @param path - The bundle, from there.
 */
export function loadScript<Exports>(program: string, path: string): [Exports, KeepCode] {
  const file = join(dirname(program), path);
  const script = new CachedScript(file);
  const exports = (script.run() as Wrapper)(createRequire(file), pathToFileURL(program).href, {
    importModule,
    compileAsync,
  });
  return [exports as Exports, (use) => script.keep(use)];
}
