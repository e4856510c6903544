import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';

/** Writes a file, and the folders that it needs. */
export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The manifest of each workspace with its `folder`, each after those that it depends on. */
export function workspacesOf(root) {
  const all = readdirSync(join(root, 'packages')).map((name) => ({
    ...JSON.parse(readFileSync(join(root, 'packages', name, 'package.json'), 'utf8')),
    folder: `packages/${name}`,
  }));
  const withNeeds = (one) => [
    ...all.filter(({ name }) => name in one.dependencies).flatMap(withNeeds),
    one,
  ];
  return [...new Set(all.flatMap(withNeeds))];
}

/** The Markdown files that become pages, as paths from the top of the repository. */
export function pagesOf(root) {
  const inFolder = (folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `${folder}/${name}`);
  return [...TOP_PAGES.keys(), ...inFolder('docs'), ...inFolder('docs/spec')];
}

/** The experiments' plots, which take too long to draw at each build, as `[path, svg]`. */
export function plotsOf(root) {
  const paths = readdirSync(join(root, 'docs/plots')).map((name) => `docs/plots/${name}`);
  return paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]);
}

const TOP_PAGES = new Map([
  ['README.md', 'index.html'],
  ['CONTRIBUTING.md', 'contributing.html'],
  ['CHANGELOG.md', 'changelog.html'],
]);

/** Where a file or a folder of the repository is in the site. */
export function urlOf(path) {
  if (TOP_PAGES.has(path)) return TOP_PAGES.get(path);
  if (!path.startsWith('docs/')) return `source/${path.replace(/\/$/, '')}.html`;
  return path
    .replace(/^docs\/(dist\/)?/, '')
    .replace(/README\.md$/, 'index.md')
    .replace(/\.md$/, '.html');
}

/** The relative path from one page of the site to `url`. No link names the site's base, so any base will do. */
export function wayTo(url, from) {
  return posix.relative(`/${posix.dirname(from)}`, `/${url}`);
}
