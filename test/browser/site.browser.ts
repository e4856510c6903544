import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';

const SITE = new URL('../../docs/dist/', import.meta.url);
const BASE = '/courses/cs101/howdah/';
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

const newPage = useBrowser();
const missed = [];
const server = createServer(async ({ url }, response) => {
  const file = new URL(url.slice(BASE.length), SITE);
  const body = url.startsWith(BASE) && (await readFile(file).catch(() => undefined));
  // TypeDoc's pages name no icon, so the browser guesses.
  if (!body && url !== '/favicon.ico') missed.push(url);
  response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(file.pathname)] ?? '' });
  response.end(body || '');
});
const home = () => `http://127.0.0.1:${server.address().port}${BASE}index.html`;

beforeAll(async () => {
  if (!existsSync(SITE)) throw new Error('There is no site to test. First run: npm run docs');
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => void server.close());

async function follow(page, name, within = page) {
  const link = within.getByRole('link', { name, exact: true }).first();
  const target = await link.evaluate(({ href }) => href);
  await link.click();
  await page.waitForURL(target);
}

test('under a sub-path, links and the search lead through the manual, the API and the source', async () => {
  const page = await newPage({ colorScheme: 'dark' });
  await page.goto(home());
  await follow(page, 'Writing a file', page.getByRole('navigation', { name: 'Manual' }));
  const diagram = page.locator('.diagram').first();
  expect(await diagram.textContent()).toContain('addBlock');
  const ground = diagram.locator('rect').first();
  expect(await ground.evaluate((rect) => getComputedStyle(rect).fill)).toBe(
    await page.evaluate(() => getComputedStyle(document.body).backgroundColor),
  );

  await follow(page, 'HDFS-8');
  expect(await page.locator(':target').textContent()).toBe('HDFS-8');

  await page.keyboard.press('/');
  await page.keyboard.type('defineJob');
  await page.locator('.results a').first().waitFor();
  await page.locator('.results a[href$=".defineJob.html"]').click();
  await page.locator('.tsd-sources a').first().click();
  expect(await page.locator('.listing code').textContent()).toContain('function defineJob');
  expect(await page.locator(':target').getAttribute('id')).toMatch(/^L\d+$/);

  await page.goBack();
  await follow(page, '← The manual');
  expect([page.url(), missed]).toEqual([home(), []]);
});

test('from a file, on a phone, the menu and the search work and nothing spills over', async () => {
  const page = await newPage({ viewport: { width: 375, height: 700 } });
  await page.goto(new URL('index.html', SITE).href);
  await page.getByRole('button', { name: 'Contents' }).click();
  await follow(page, 'Keeping replicas', page.getByRole('navigation', { name: 'Manual' }));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  const search = page.getByRole('searchbox');
  await search.fill('<img src=x> zzzz');
  await page.getByText('Nothing matches.').waitFor();
  await search.fill('blacklists');
  await search.press('Enter');
  await page.waitForURL(/failures\.html#blacklists$/);
});
