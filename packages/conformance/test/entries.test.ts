import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

const PORTS = ['transport', 'storage', 'scheduler', 'file-system', 'launcher'];

test.each(PORTS)("the entry for the %s loads no other port's suite", async (port) => {
  const { metafile } = await build({
    absWorkingDir: fileURLToPath(new URL('../src', import.meta.url)),
    entryPoints: [`${port}.ts`],
    external: ['@howdah/*', 'fast-check', 'rxjs'],
    ...{ bundle: true, platform: 'node', format: 'esm', metafile: true, write: false },
  });
  const folders = new Set(Object.keys(metafile.inputs).map((path) => path.split('/')[0]));
  expect(PORTS.filter((folder) => folders.has(folder))).toEqual([port]);
});
