import { expect, test } from 'vitest';
import { linkTerms, pagesWithTerms, termsOf } from '../../site/build/glossary.js';
import { read, ROOT } from './pages.js';

test("on each page, the first use of one of Hadoop's terms links to the glossary", () => {
  const terms = termsOf(ROOT);
  expect(terms).toEqual(expect.arrayContaining(['NameNode', 'Edit log', 'Heartbeat']));
  const isOutdated = (path) => linkTerms(read(path), path, terms) !== read(path);
  expect(pagesWithTerms(ROOT).filter(isOutdated), 'Run: npm run docs:update').toEqual([]);
});

test.each([
  ['A lease, and a lease.', 'A [lease](glossary.md#lease), and a lease.'],
  ['# Lease\n\n`lease` and leases', '# Lease\n\n`lease` and [leases](glossary.md#lease)'],
  ['A lease, a [lease](glossary.md#lease).', 'A [lease](glossary.md#lease), a lease.'],
  ['```\nlease\n```\n\nA release, [a lease](a.md).', undefined],
])('the terms of %j are linked once, in prose only', (text, linked = text) => {
  expect(linkTerms(text, 'docs/page.md', ['Lease'])).toBe(linked);
  expect(linkTerms(linked, 'docs/page.md', ['Lease'])).toBe(linked);
});
