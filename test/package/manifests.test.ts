import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspacesOf } from '../../site/build/files.js';
import { ROOT } from './checkout.js';

const root = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const workspaces = workspacesOf(ROOT);

/** An import of a package, at the start of a line or in `import()`, and so not one in a comment. */
const IMPORT = /(?:^(?:import|export|\}).* from |\bimport\()'(?!node:)((?:@[\w-]+\/)?\w[\w.-]*)/gm;

function importsOf(folder) {
  const source = readdirSync(join(ROOT, folder, 'src'), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => readFileSync(join(ROOT, folder, 'src', name), 'utf8'))
    .join('\n');
  return [...new Set([...source.matchAll(IMPORT)].map(([, name]) => name))].sort();
}

test.each(workspaces)('$name depends on just what it imports', ({ folder, dependencies }) => {
  // A package for Node also brings the types that its own declarations name.
  const libraries = Object.keys(dependencies).filter((name) => name !== '@types/node');
  expect(libraries.sort()).toEqual(importsOf(folder));
});

test.each(workspaces)('$name is released with the rest, and with the licence', (manifest) => {
  const { version, license, engines } = root;
  expect(manifest).toMatchObject({
    ...{ version, license, engines },
    keywords: expect.arrayContaining(['howdah']),
    publishConfig: { access: 'public' },
    scripts: { prepack: 'node ../../scripts/prepack.js' },
  });
  for (const [name, range] of Object.entries(manifest.dependencies)) {
    if (name.startsWith('@howdah/')) expect(range).toBe(`^${version}`);
  }
});

test('the changelog opens with this version', () => {
  const [, latest] = /^## (.*)/m.exec(readFileSync(join(ROOT, 'CHANGELOG.md'), 'utf8'));
  expect(latest).toBe(root.version);
});
