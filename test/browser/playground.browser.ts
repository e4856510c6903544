import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../../packages/simulator/src/random.js';
import { buildPlayground } from '../../site/playground/build.js';
import { toFragment } from '../../site/playground/link.js';
import { linesOf, SCENARIO, wordCounts } from '../playground/support.js';
import { useBrowser } from '../support/browser.js';

const BASE = '/a/course/playground/';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

const newPage = useBrowser();
/** The requests for anything but the playground's files. */
const otherRequests = [];
let folder, server, url;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'howdah-playground-'));
  await buildPlayground(folder);
  // As a static host does, it sends no policy of its own.
  server = createServer(async (request, response) => {
    const name = request.url.startsWith(BASE) && (request.url.slice(BASE.length) || 'index.html');
    const body = name && (await readFile(join(folder, name)).catch(() => undefined));
    if (!body) otherRequests.push(request.url);
    const type = body ? TYPES[extname(name)] : TYPES['.js'];
    response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' });
    response.end(body || '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}${BASE}`;
});

afterAll(async () => {
  server.close();
  server.closeAllConnections();
  await rm(folder, { recursive: true });
});

async function open(address, options = {}) {
  const page = await newPage({ reducedMotion: 'reduce', ...options });
  page.setDefaultTimeout(90_000);
  await page.goto(address);
  return page;
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
const narration = (page) => page.locator('.notes li').allTextContents();

/** Opens a link to a job, and agrees to run it. */
async function runLinked(change) {
  const page = await open(url + (await toFragment({ ...SCENARIO, ...change })));
  await button(page, 'Run this code').click();
  return page;
}

async function skipToOutput(page) {
  await page.locator('[aria-label=Time]:enabled').press('End');
  await page.locator('.output').waitFor();
  return linesOf(await page.locator('.files pre').allTextContents());
}

test('a DataNode is killed in mid-write, the output is right, and a link replays the run', async () => {
  const page = await open(url);
  await page.locator('[aria-label=Time]:enabled').waitFor();
  expect(await page.getByRole('link', { name: 'Howdah' }).getAttribute('href')).toBe(
    '../index.html',
  );

  // Until the first block's second packet has reached the first node, and no further.
  const halfWritten = page.locator('.replica.writing[style*="50%"]');
  await button(page, 'Step').focus();
  while ((await halfWritten.count()) === 0) await page.keyboard.press('Enter');
  expect(await page.locator('.token.packet').count()).toBeGreaterThan(0);
  const [, victim] = /B0 is sent to \w+ → (\w+)/.exec((await narration(page)).join());
  await button(page, `Kill ${victim}`).press('Enter');
  await button(page, `Restart ${victim}`).waitFor();

  await page.getByLabel('Speed').selectOption('16');
  await button(page, 'Play').click();
  await page.locator('.notes li', { hasText: `The pipeline of B0 breaks at ${victim}` }).waitFor();
  expect(await skipToOutput(page)).toEqual(wordCounts(SCENARIO.text));
  expect(await page.locator('.block-list li').allTextContents()).toEqual([
    'B0 ×3',
    'B1 ×3',
    'B2 ×3',
    'B3 ×3',
  ]);
  const notes = await narration(page);
  expect(notes.join()).toContain(`The NameNode declares ${victim} dead`);

  await button(page, 'Copy a link to this run').click();
  const replay = await open(await page.getByLabel('Link').inputValue(), {
    viewport: { width: 360, height: 740 },
  });
  await button(replay, 'Run this code').waitFor();
  expect(await replay.locator('.code').textContent()).toBe(SCENARIO.job.replaceAll('\n', ''));
  expect(await replay.locator('iframe, .cluster-view').count()).toBe(0);
  await button(replay, 'Run this code').click();
  expect(await skipToOutput(replay)).toEqual(wordCounts(SCENARIO.text));
  expect(await narration(replay)).toEqual(notes);
  expect(await replay.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('a job in an endless loop is stopped, fixed, and run on a dropped file', async () => {
  const page = await open(
    url + (await toFragment({ ...SCENARIO, job: "console.log('spinning');\nfor (;;);" })),
  );
  const spinning = page.waitForEvent('console', (message) => message.text() === 'spinning');
  await button(page, 'Run this code').click();
  await spinning;
  const ended = once(page.workers()[0], 'close');
  await button(page, 'Stop').click();
  await ended;
  await page.getByRole('status').getByText('Stopped.').waitFor();

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['\ufeff<img src=x>\r\n<b>bold'], 'notes.txt'));
    return transfer;
  });
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await page.getByText('19 B of at most 128 KiB').waitFor();
  const job = (line) =>
    `export default {\n  map: (_: number, line: string) =>\n    [[${line}, 1]],\n};`;
  await page.getByLabel('Job file').fill(job('line.no.such'));
  await button(page, 'Run the job').click();
  expect(await page.getByRole('alert').textContent()).toMatch(/TypeError.*job\.ts:3:/s);
  expect(await page.locator('.bad-line').textContent()).toContain('line.no.such');

  await page.getByLabel('Job file').fill(job('line'));
  await button(page, 'Run the job').click();
  expect(await skipToOutput(page)).toEqual(['<b>bold\t1', '<img src=x>\t1']);
});

test("a job reaches neither the site's server nor its storage", async () => {
  const address = new URL('/from-a-job.js', url).href;
  const job = `
    const ways = {
      fetch: () => fetch('${address}'),
      importScripts: () => importScripts('${address}'),
      import: () => eval('import("${address}")'),
      indexedDB: () => indexedDB.open('site'),
      caches: () => caches.open('site'),
      files: () => navigator.storage.getDirectory(),
      arithmetic: () => 1 + 1,
    };
    const attempt = async (way) => way();
    const results = await Promise.all(Object.entries(ways).map(([name, way]) =>
      attempt(way).then(() => name + ' works', () => name + ' fails')));
    throw new Error(results.join(', ') + ', origin ' + origin + ', random ' + Math.random());`;
  const page = await runLinked({ job });
  expect(await page.getByRole('alert').textContent()).toContain(
    'fetch fails, importScripts fails, import fails, indexedDB fails, caches fails, files fails, ' +
      `arithmetic works, origin null, random ${seededRandom(1).fork('job').between(0, 1)}`,
  );
  expect(otherRequests).toEqual([]);

  // What comes back is checked, since a job can change it.
  await page.getByLabel('Job file').fill(`JSON.stringify = () => '{"recording":{}}';`);
  await button(page, 'Run the job').click();
  await page.getByRole('alert').getByText('is not valid').waitFor();

  await page.goto(`${url}#v1.cut-short`);
  await page.getByRole('alert').getByText('This link is damaged').waitFor();

  // Outside its sandboxed frame, the sandbox's page starts no worker.
  await page.goto(`${url}sandbox.html`);
  const workers = await page.evaluate(() => {
    let made = 0;
    globalThis.Worker = class {
      constructor() {
        made++;
      }
      postMessage() {}
    };
    globalThis.dispatchEvent(new MessageEvent('message', { data: {} }));
    return made;
  });
  expect(workers).toBe(0);
});
