import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pagesOf, urlOf, write } from './files.js';
import { layout, linkTo } from './layout.js';
import { escapeHtml, renderMarkdown } from './markdown.js';
import { CELL_GAP } from './sections.js';

/**
 * Writes a page for each Markdown file of the manual, and returns its entries for the search.
 * @param symbols - The exports that the API reference has pages for.
 */
export function buildManual(root, outDir, diagrams, symbols = []) {
  const read = (path) => readFileSync(join(root, path), 'utf8');
  const contents = contentsOf(read('README.md'));
  return pagesOf(root).flatMap((path) => {
    const url = urlOf(path);
    const { html, sections } = renderMarkdown(read(path), path, diagrams, symbols);
    const { title } = sections[0];
    const body = html + neighbours(contents, url);
    const sidebar = sidebarOf(contents, url);
    write(join(outDir, url), layout({ url, title, body, sidebar, outline: outlineOf(sections) }));
    const summary = contents.find((row) => row.url === url)?.summary;
    return sections
      .flatMap((section) => entriesOf(section, url, title))
      .map((entry) => ({ ...entry, summary }));
  });
}

/** A section is one entry of the search, and each of its rows about configuration keys is another. */
function entriesOf({ level, id, title, passages }, pageUrl, page) {
  const rows = passages
    .filter(({ keys }) => keys)
    .map(({ id, text, keys }) => ({
      url: `${pageUrl}#${id}`,
      title: keys.join(', '),
      names: keys,
      page,
      passages: [{ text: text.split(CELL_GAP).slice(1).join(CELL_GAP) }],
    }));
  const url = level === 1 ? pageUrl : `${pageUrl}#${id}`;
  return [{ url, title, page, passages: passages.filter(({ keys }) => !keys) }, ...rows];
}

/** The rows of the README's table of the manual. One in bold, with no `url`, heads a group. */
function contentsOf(readme) {
  const table = readme.slice(readme.indexOf('\n## Manual\n'));
  return [...table.matchAll(/^\| (?:\*\*(.+?)\*\*|\[(.+?)\]\((.+?)\) *\| (.*?) *\|$)/gm)].map(
    ([, group, title, path, summary]) =>
      group ? { title: group } : { title, url: urlOf(path), summary },
  );
}

function sidebarOf(contents, from) {
  const row = (one) => (one.url ? linkTo(one, from) : `<h2>${escapeHtml(one.title)}</h2>`);
  return contents.map(row).join('\n');
}

function outlineOf(sections) {
  const links = sections
    .filter(({ level }) => level === 2)
    .map(({ id, title }) => `<a href="#${id}">${escapeHtml(title)}</a>`);
  return links.length > 1 ? `<h2>On this page</h2>${links.join('\n')}` : '';
}

function neighbours(contents, from) {
  const pages = [{ title: 'Howdah', url: 'index.html' }, ...contents.filter(({ url }) => url)];
  const at = pages.findIndex(({ url }) => url === from);
  if (at < 0) return '';
  const side = (name, page) =>
    `<p>${page ? `<small>${name}</small>${linkTo(page, from)}` : ''}</p>`;
  return `<footer>${side('Previous', pages[at - 1])}${side('Next', pages[at + 1])}</footer>`;
}
