import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Writes the playground's page into `outDir`. */
export async function buildPlayground(outDir) {
  await mkdir(outDir, { recursive: true });
  const page = '<!doctype html><title>Playground</title><a href="../index.html">Howdah</a>\n';
  await writeFile(join(outDir, 'index.html'), page);
}
