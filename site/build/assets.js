import { join } from 'node:path';
import { build } from 'esbuild';
import { licenceNotices } from '../../scripts/licence-notices.js';

/**
 * Writes the stylesheet, the script, and the search with its `entries`. They are plain scripts, since
 * a page that is opened as a file may neither fetch nor import.
 */
export async function buildAssets(outDir, entries) {
  const theme = join(import.meta.dirname, '../theme');
  await build({
    entryPoints: ['site.css', 'site.js', 'search.js'].map((name) => join(theme, name)),
    outdir: join(outDir, 'assets'),
    bundle: true,
    minify: true,
    target: 'es2022',
    define: { SEARCH_ENTRIES: JSON.stringify(entries) },
    plugins: [licenceNotices(join(outDir, 'assets/notices.txt'))],
  });
}
