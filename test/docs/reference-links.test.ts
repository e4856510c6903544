import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GUIDES, read, ROOT } from './pages.js';

const DOCUMENTED_EXPORT =
  /\/\*\*((?:(?!\*\/)[^])*)\*\/\s*export (?:abstract |async )?(?:class|const|function\*?|interface|type) (\w+)/g;

/** The spec and the list of keys are made from the code, and have no prose to link back from. */
const isGenerated = (page: string) => page.startsWith('spec/') || page === 'configuration';

const SOURCES = readdirSync(join(ROOT, 'packages')).flatMap((name) =>
  readdirSync(join(ROOT, 'packages', name, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => `packages/${name}/src/${file}`),
);

/** Every export with a doc comment, and the pages of the manual that the comment links to. */
const EXPORTS = SOURCES.flatMap((file) =>
  [...read(file).matchAll(DOCUMENTED_EXPORT)].map(([, comment, name]) => {
    const pages = [...comment.matchAll(/\]\(manual:([^)#]+)/g)].map(([, page]) => page);
    return { file, name, comment, pages };
  }),
);

test('each page of the manual links back to the exports that link to it', () => {
  const links = EXPORTS.flatMap(({ file, name, pages }) =>
    pages
      .filter((page) => !isGenerated(page))
      .map((page) => ({ page: `docs/${page}.md`, link: `[\`${name}\`](../${file})` })),
  );
  expect(links.length).toBeGreaterThan(50);
  const missing = links.filter(
    ({ page, link }) => !GUIDES.includes(page) || !read(page).includes(link),
  );
  expect(missing).toEqual([]);
});

test.each(['FileSystem', 'Scheduler', 'Storage', 'TaskLauncher', 'Transport'])(
  'the port %s has an example, and links to its clauses and to the manual',
  (port) => {
    const { comment, pages } = EXPORTS.find(
      ({ file, name }) => name === port && file.startsWith('packages/contracts/'),
    )!;
    expect(comment).toContain('@example');
    expect(comment).toMatch(/manual:spec\/\w+#\w+-\d/);
    expect(pages.filter((page) => !isGenerated(page))).not.toEqual([]);
  },
);
