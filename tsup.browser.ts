import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from 'tsup';
import { licenceNotices } from './scripts/licence-notices.js';

/**
 * The code that pages run. Each `src/NAME/browser.tsx` of `packageDir` becomes `dist/browser/NAME.js`,
 * and the stylesheets that it imports become `dist/browser/NAME.css`.
 */
export function browserBundles(packageDir: string): Options {
  const sources = join(packageDir, 'src');
  const entries = readdirSync(sources).map((name) => [name, join(sources, name, 'browser.tsx')]);
  return {
    entry: Object.fromEntries(entries.filter(([, file]) => existsSync(file!))),
    outDir: 'dist/browser',
    outExtension: () => ({ js: '.js' }),
    tsconfig: join(packageDir, 'tsconfig.json'),
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    clean: true,
    silent: true,
    noExternal: [/./],
    // A trace's page travels alone, so it carries the credit itself.
    banner: { js: '/*! Howdah (Apache-2.0), with Preact (MIT, Copyright Jason Miller) */' },
    esbuildPlugins: [licenceNotices('dist/browser/THIRD-PARTY-NOTICES.txt')],
    esbuildOptions(options) {
      options.conditions = ['howdah-source'];
    },
  };
}
