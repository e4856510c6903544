import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { seededRandom } from '../../packages/simulator/src/random.js';
import { buildPlayground } from '../../site/playground/build.js';
import { toFragment } from '../../site/playground/link.js';
import { example, linesOf, SCENARIO, wordCounts } from '../playground/support.js';
import { downloadsOf, expectAccessible, useBrowser } from '../support/browser.js';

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
    if (request.url === '/a/course/playground.html') return response.end('The manual');
    const body = name && (await readFile(join(folder, name)).catch(() => undefined));
    if (!body && request.url !== '/favicon.ico') otherRequests.push(request.url);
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

const editor = (page, label = 'Job file') => page.getByRole('textbox', { name: label });
const jobOf = async (page) => (await editor(page).locator('.cm-line').allTextContents()).join('\n');
const focused = (page) =>
  page.evaluate(
    () => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim(),
  );
const faultsOf = (page) => page.locator('.faults li:not(.none)').allTextContents();
const phase = (page, name) => page.getByLabel('Phases').getByRole('button', { name }).click();

async function setJob(page, source, label) {
  await editor(page, label).press('ControlOrMeta+a');
  await page.evaluate((text) => navigator.clipboard.writeText(text), source);
  await page.keyboard.press('ControlOrMeta+v');
}

const drop = (page, name, text) =>
  page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, text],
  );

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

test('a job that hangs is stopped, fixed, and run on a dropped file', async () => {
  const page = await open(url);
  await page.locator('[aria-label=Time]:enabled').waitFor();
  await setJob(page, 'await new Promise(() => {});');
  const spawned = page.waitForEvent('worker');
  await button(page, 'Run the job').click();
  const ended = once(await spawned, 'close');
  await button(page, 'Stop').press('Enter');
  await ended;
  await page.getByRole('status').getByText('Stopped.').waitFor();
  expect(await focused(page)).toBe('Run the job');

  await button(page, 'Run the job').click();
  await page.getByRole('alert').getByText('Does an await never end?').waitFor();
  expect(await page.locator('.bad-line').textContent()).toContain('await');

  await drop(page, 'notes.txt', '\ufeff<img src=x>\r\n<b>bold');
  await page.getByText('19 B of at most 128 KiB').waitFor();
  const job = (line) =>
    `export default {\n  map: (_: number, line: string) =>\n    [[${line}, 1]],\n};`;
  await setJob(page, job('line.no.such'));
  await button(page, 'Run the job').click();
  expect(await page.getByRole('alert').textContent()).toMatch(/TypeError.*job\.ts:3:/s);
  expect(await page.locator('.bad-line').textContent()).toContain('line.no.such');

  await setJob(page, job('line'));
  await button(page, 'Run the job').click();
  expect(await skipToOutput(page)).toEqual(['<b>bold\t1', '<img src=x>\t1']);

  // The text that the file replaced is kept, and each job of a chain shows its pairs.
  await page.getByLabel('Which text').selectOption('text.txt');
  await expect.poll(() => page.getByLabel('Input text').inputValue()).toBe(SCENARIO.text);
  await setJob(
    page,
    `export default [{ map: (_, line) => [[line[0] ?? '', 1]] }, { map: (key) => [[key + '!', 2]] }];`,
  );
  await button(page, 'Run the job').click();
  await skipToOutput(page);
  await page.getByText(/Your jobs took [\d.]+ s and [\d.]+ s/).waitFor();
  await button(page, 'Follow a word').click();
  const firstCall = page.getByRole('dialog').locator('.call').first();
  expect(await firstCall.textContent()).toBe('(A, 1)→(A!, 2)');
  await page.getByLabel('Job of the chain').selectOption('0');
  await button(page.getByRole('dialog'), 'M0').click();
  await firstCall.getByText('A howdah is a seat').waitFor();
});

test('work survives a reload, Back, an example and a dropped file, and faults stay possible', async () => {
  const page = await open(url);
  const mine = `// Mine.\n${SCENARIO.job}`;
  await setJob(page, mine);
  await page.getByLabel('Input text').fill('my own text');
  await editor(page).press('Control+Enter');
  await button(page, 'Pause').waitFor();
  expect(await focused(page)).toBe('Job file');
  await button(page, 'Pause').click();
  await button(page, 'Kill node1').dblclick();
  await button(page, 'Restart node1').waitFor();
  expect(await faultsOf(page)).toHaveLength(1);
  await button(page, 'Step').click();
  await button(page, 'Restart node1').click();
  await button(page, 'Kill node1').waitFor();
  const work = async () => [
    await jobOf(page),
    await page.getByLabel('Input text').inputValue(),
    await faultsOf(page),
  ];
  const saved = [
    mine,
    'my own text',
    [expect.stringMatching(/^kill/), expect.stringMatching(/^restart/)],
  ];

  await page.getByRole('link', { name: 'Manual' }).click();
  await page.waitForURL('**/course/playground.html');
  await page.goBack();
  await expect.poll(work).toEqual(saved);
  await page.getByLabel('Example').selectOption('Next word');
  await expect.poll(work).toEqual([example('next-word.ts'), 'my own text', []]);
  await page.reload();
  await page.getByLabel('Example').selectOption('Word count');
  await expect.poll(work).toEqual(saved);
  await drop(page, 'Other.TS', 'export default {};');
  await expect.poll(work).toEqual(['export default {};', 'my own text', []]);
  await button(page, 'Undo').click();
  await expect.poll(work).toEqual(saved);

  await button(page, 'Reset').click();
  await expect.poll(work).toEqual([SCENARIO.job, 'my own text', []]);
  await editor(page).press('ControlOrMeta+z');
  await button(page, 'Put back 2 faults').click();
  await expect.poll(work).toEqual(saved);
  await page.getByRole('button', { name: /^Undo: kill/ }).press('Enter');
  await expect.poll(() => faultsOf(page)).toEqual([]);
  expect(await focused(page)).toBe('Faults');

  // An edit in one tab does not overwrite that of another.
  const other = await page.context().newPage();
  await other.goto(url);
  await other.getByLabel('Input text').fill('from the other tab');
  await page.bringToFront();
  await expect.poll(work).toEqual([mine, 'from the other tab', []]);
});

test('a dead NameNode is not quoted, and a link cannot kill it twice', async () => {
  const faults = [300, 301].map((atMs) => ({ atMs, action: 'kill', host: 'namenode' }));
  const page = await runLinked({
    faults: [...faults, { atMs: 4000, action: 'restart', host: 'namenode' }],
  });
  await skipToOutput(page);
  expect(await faultsOf(page)).toHaveLength(2);
  const notes = (await narration(page)).join();
  expect(notes.match(/DataNodes cannot reach|NameNode has lost/g)).toEqual([
    'DataNodes cannot reach',
  ]);
});

test('a mistake is marked on its line with no need to play, and what it printed is shown', async () => {
  const page = await open(url);
  for (const [mistake, message] of [
    ['while (true) {}', 'was stopped'],
    ['for (const all = []; ; ) all.push(new Array(1e6).fill(0));', 'MiB of memory'],
    ['throw "x";', 'map failed'],
  ]) {
    await setJob(
      page,
      `export default {\n*map() {\nconsole.log('at', { a: 1 });\n${mistake}\n} };`,
    );
    await editor(page).press('Control+Enter');
    await page.getByRole('alert').getByText(message).waitFor();
    expect(await page.locator('.bad-line').textContent()).toBe(mistake);
    expect(await page.getByRole('log').textContent()).toMatch(/^M\d: at {"a":1}/);
    expect(await focused(page)).toBe('Job file');
  }
  await expectAccessible(page);
});

test('a word is followed from its line to its count, and two schedulers are compared', async () => {
  const page = await open(url, { viewport: { width: 1280, height: 720 } });
  const lesson = page.getByRole('region', { name: 'The data' });
  await phase(page, 'Map');
  await lesson.getByText('(howdah, 1)').waitFor();
  await phase(page, 'Read');
  expect((await narration(page))[0]).toContain('The client reads the output');
  const total = wordCounts(SCENARIO.text).find((line) => line.startsWith('elephant\t'));
  await skipToOutput(page);
  expect((await page.locator('.files').boundingBox()).height).toBeGreaterThan(300);
  await button(page, 'Download').click();
  await expect.poll(() => linesOf(downloadsOf(page))).toEqual(wordCounts(SCENARIO.text));
  await expectAccessible(page);

  await button(page, 'Open B0').click();
  const dialog = page.getByRole('dialog');
  expect(await dialog.locator('pre').textContent()).toMatch(/^A howdah is a seat/);
  await button(dialog, 'M0').click();
  expect(await dialog.locator('.partition').count()).toBe(3);
  await button(dialog, '(elephant, 1)').first().click();
  expect(await dialog.locator('.marked').count()).toBe(Number(total.split('\t')[1]));
  expect(await dialog.locator('.key-path > li:last-child code').textContent()).toBe(total);
  await expectAccessible(page);
  await button(dialog, 'Close').click();

  await page.getByLabel('Fair').check();
  expect(await page.getByLabel('long job').isChecked()).toBe(false);
  await page.getByLabel('long job').check();
  await button(page, 'Run').click();
  await page.getByText('This run: Fair, a guest').waitFor();
  await page.getByLabel('FIFO').check();
  await button(page, 'Run').click();
  await page.getByText('The two runs differ in the scheduler.').waitFor();
  const captions = await page.locator('.run figcaption').allTextContents();
  const [fifo, fair] = captions.map((text) => Number(/Your job took ([\d.]+)/.exec(text)[1]));
  expect(fair).toBeLessThan(fifo);
  expect(await page.locator('.run .hue-guest').count()).toBeGreaterThanOrEqual(2 * 24);

  await page
    .getByRole('button', { name: /^Your M0 on/ })
    .first()
    .click();
  expect(await page.locator('.reasons.picked').textContent()).toMatch(
    /Why on node\d: .+It succeeded/,
  );
  await expectAccessible(page);

  // The other charts have the names and the clock of the cluster view.
  const charts = page.locator('.charts');
  await button(page, 'Replicas').click();
  await page.getByLabel('Which file', { exact: true }).selectOption('/user/you/text.txt');
  await charts.getByText('B3', { exact: true }).first().waitFor();
  expect(await charts.textContent()).toContain('since 0.000 s');
  await button(page, 'Write protocol').click();
  await charts.locator('svg').getByText('Block B0').waitFor();
  await button(page, 'Events').click();
  await page.getByLabel('Search the events').fill('B1');
  await expect
    .poll(() => charts.locator('tbody tr').first().textContent())
    .toMatch(/^0\.\d{3} s.*block B1/);
});

test('a placement is graded, mended, and used by the cluster', async () => {
  const page = await open(url);
  await page.getByLabel('Part', { exact: true }).selectOption('placement');
  await button(page, 'Grade it').click();
  await page.locator('.grades').getByText('PLACE-11 failed').waitFor();
  await button(page, 'Run the job on it').click();
  await page.locator('.notes').getByText('it is next in the list').first().waitFor();
  await button(page, 'Pause').click();

  const solution = new URL('../../labs/placement/solution/placement.ts', import.meta.url);
  await setJob(page, await readFile(solution, 'utf8'), 'Your placement');
  await button(page, 'Grade it').click();
  await page.getByText(/^0 failed, \d+ passed, \d skipped\.$/).waitFor();
  expect(await page.locator('.grades').textContent()).toContain('PLACE-11 passed');
  await expectAccessible(page);

  for (const [port, clause] of [
    ['scheduler', 'SCHED-1 passed'],
    ['coordinator', /COORD-\d+ failed/],
  ]) {
    await page.getByLabel('Part', { exact: true }).selectOption(port);
    await button(page, 'Grade it').click();
    await page.locator('.grades').getByText(clause).first().waitFor();
  }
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
  await setJob(page, `JSON.stringify = () => '{"recording":{}}';`);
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
