import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licenceNotices } from '../../scripts/licence-notices.js';

const here = fileURLToPath(new URL('.', import.meta.url));

/** Writes the playground into `outDir`: `index.html`, and all that it loads, by relative URLs. */
export async function buildPlayground(outDir) {
  await mkdir(outDir, { recursive: true });
  const write = (name, contents) => writeFile(join(outDir, name), contents);
  const notices = (name) => ({ plugins: [licenceNotices(resolve(outDir, `${name}-notices.txt`))] });

  const [[worker], [script, styles]] = await Promise.all([
    // Errors in a job name their classes, so those names are kept.
    bundle('worker/main.ts', { keepNames: true, ...notices('sandbox') }),
    bundle('page/main.tsx', {
      define: { EXAMPLE_FILES: JSON.stringify(await readExamples()) },
      ...notices('playground'),
    }),
  ]);
  const [frame] = await bundle('worker/frame.ts', {
    define: { WORKER_SOURCE: JSON.stringify(worker) },
  });
  await Promise.all([
    write('index.html', await readFile(join(here, 'page/index.html'))),
    write('playground.js', script),
    write('playground.css', styles),
    write('sandbox.html', sandboxPage(frame)),
  ]);
}

async function bundle(entry, options) {
  const { outputFiles } = await build({
    entryPoints: [join(here, entry)],
    tsconfig: join(here, 'tsconfig.json'),
    conditions: ['howdah-source'],
    bundle: true,
    format: 'iife',
    target: 'es2023',
    minify: true,
    legalComments: 'none',
    outdir: 'unwritten',
    write: false,
    ...options,
  });
  return outputFiles.map(({ text }) => text);
}

async function readExamples() {
  const folder = join(here, 'examples');
  const read = async (name) => [name, await readFile(join(folder, name), 'utf8')];
  return Object.fromEntries(await Promise.all((await readdir(folder)).map(read)));
}

/** Its script is inline, so that its policy need allow no address at all, not even the site's. */
function sandboxPage(code) {
  // esbuild escapes `</script`. This is the other sequence that changes how HTML reads a script.
  const script = code.replaceAll('<!--', '\\x3c!--');
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'unsafe-eval'; worker-src blob:`;
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>The playground's sandbox</title>
<script>${script}</script>
`;
}
