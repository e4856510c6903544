import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { drawPackages } from './package-graph.js';

/** Runs every scenario on the current source. Resolves to the SVG of each diagram, by its path. */
export async function drawDiagrams(root) {
  const diagrams = new Map([['docs/diagrams/packages.svg', drawPackages(root)]]);
  for (const [name, draw] of Object.entries(await loadScenarios())) {
    diagrams.set(`docs/diagrams/${name}.svg`, await draw());
  }
  return diagrams;
}

/** They are bundled with the packages' source, so that nothing need be built first. */
async function loadScenarios() {
  const folder = mkdtempSync(join(tmpdir(), 'howdah-diagrams-'));
  const outfile = join(folder, 'scenarios.mjs');
  try {
    await build({
      entryPoints: [join(import.meta.dirname, 'scenarios.js')],
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      conditions: ['howdah-source'],
    });
    return (await import(pathToFileURL(outfile).href)).scenarios;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
