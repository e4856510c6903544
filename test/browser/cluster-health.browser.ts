import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clusterToken, openCluster } from '@howdah/supervisor';
import { beforeAll, expect, test, vi } from 'vitest';
import { expectAccessible, useBrowser } from '../support/browser.js';
import { eventually, put, useCluster } from '../support/cluster.js';

vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

const PHONE = { width: 390, height: 800 };
const cluster = useCluster('--nodes', '2', '--scheduler', 'fair', '-D', 'dfs.replication=2');
const newPage = useBrowser();
let job, attempt;

beforeAll(async () => {
  const { hdfs, jobs, close } = await openCluster(cluster.directory);
  await put(hdfs, '/in/a', 'to be or not to be\n');
  const run = await cluster.howdah(
    'run',
    'wordcount',
    '/in',
    '/out',
    '-D',
    'mapred.fairscheduler.pool=labs',
  );
  expect(run.code).toBe(0);
  [{ job }] = await jobs.list({ all: true });
  attempt = (await jobs.attempts(job)).find(({ state }) => state === 'SUCCEEDED');
  await close();
});

const sees = (within, text) => within.getByText(text).first().waitFor();

/** Resolves once the page before has gone. */
async function go(page, route) {
  await page.evaluate((hash) => (location.hash = hash), `#/${route}`);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
}

/** A signed-in page at the JobTracker, which stays up. */
async function open(route, { user = undefined, ...options } = {}) {
  const [{ http }] = await cluster.daemons('jobtracker');
  const { link } = await clusterToken(cluster.directory, { user });
  const page = await newPage(options);
  page.context().setDefaultTimeout(90_000);
  await page.goto(`${http}/${new URL(link).hash}`);
  await sees(page, 'Sign out');
  await go(page, route);
  return page;
}

test('every kind of page is accessible, and fits a phone', async () => {
  const page = await open('');
  let checked = 0;
  /** The check is slow, so the pages take turns at being wide and light, or narrow and dark. */
  async function check(text) {
    const isPhone = checked++ % 2 === 1;
    await page.setViewportSize(isPhone ? PHONE : { ...PHONE, width: 1280 });
    await page.emulateMedia({ colorScheme: isPhone ? 'dark' : 'light' });
    await sees(page, text);
    await page.getByText('Loading…').first().waitFor({ state: 'detached' });
    await expectAccessible(page);
    await page.setViewportSize(PHONE);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  }
  for (const [route, text] of [
    ['', 'Healthy'],
    ['nodes', 'node2'],
    ['files', 'out/'],
    ['files?path=/in/a', 'or not'],
    ['files?path=/nothing', '/nothing'],
    ['jobs', 'labs'],
    [`job?id=${job}`, 'Attempts'],
    [`attempt?id=${attempt.attempt}`, 'It printed nothing.'],
    ['queues', 'submit jobs'],
    ['history?search=labs', job],
  ]) {
    await go(page, route);
    await check(text);
  }
  await page.getByRole('button', { name: 'Sign out' }).click();
  await check('You need a link');
});

test("the timeline is in the reader's time, says when it is cut off, and leads to the attempts", async () => {
  const timeZone = 'Asia/Kolkata';
  const page = await open(`job?id=${job}`, { timezoneId: timeZone });
  const chart = page.getByRole('application');
  const bar = chart.getByRole('link', { name: attempt.attempt });
  await bar.focus();
  const started = new Date(attempt.startedMs).toLocaleTimeString('sv', { timeZone });
  await sees(page.getByLabel('Explanation'), started);
  expect(await page.locator('main').textContent()).not.toContain('UTC');

  for (const width of [1280, 1130, 860, 800, PHONE.width]) {
    await page.setViewportSize({ ...PHONE, width });
    const isCut = await chart.evaluate((canvas) => canvas.scrollWidth > canvas.clientWidth);
    expect([width, await page.getByText('Scroll the chart').isVisible()]).toEqual([width, isCut]);
  }
  await bar.click();
  await sees(page.getByRole('heading', { level: 1 }), attempt.attempt);
});

test('someone with only a link downloads a whole file, which is never shown as a page', async () => {
  const { hdfs } = await cluster.open();
  const content = `<script>reportError('It ran.')</script>${'0123456789'.repeat(300_000)}`;
  await put(hdfs, '/é 1.html', content, { blockSizeBytes: 2 ** 20 });
  const page = await open('files?path=/é 1.html', { user: 'ann' });
  const button = page.getByRole('button', { name: 'Download' });
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  expect(download.suggestedFilename()).toBe('é 1.html');
  expect(readFileSync(await download.path(), 'utf8') === content).toBe(true);
  expect((await fetch(download.url())).status).toBe(403);
  await sees(page, 'Its first 8 KiB');
});

test('six windows stay live, and each shows a file that is replaced with the same time', async () => {
  async function upload(text) {
    const local = join(cluster.cwd, 'note');
    writeFileSync(local, text);
    utimesSync(local, 1e9, 1e9);
    expect((await cluster.howdah('fs', '-put', '-f', '-p', local, '/note')).code).toBe(0);
  }
  await upload('first words');
  const pages = [await open('files?path=/note')];
  while (pages.length < 6) {
    pages.push(await pages[0].context().newPage());
    await pages.at(-1).goto(pages[0].url());
    await sees(pages.at(-1), 'first words');
  }
  await upload('other words');
  for (const page of pages) await sees(page, 'other words');
});

test('the copies that follow the loss of a node do not push it out of the activity', async () => {
  const { hdfs } = await cluster.open();
  const page = await open('');
  const activity = page.getByRole('list', { name: 'Activity' });
  await cluster.kill('datanode', 'node2');
  await sees(activity, 'DataNode node2 is disconnected');
  // There are more blocks than the list has rows, and each lacks its replica on that node.
  await put(hdfs, '/many', 'x'.repeat(24 * 1024), { blockSizeBytes: 1024 });
  await cluster.start();
  await eventually(async () => {
    const events = await cluster.events('namenode');
    const copies = events.filter(({ type }) => type === 'replica.copy-ordered');
    const shown = await activity.textContent();
    return copies.length >= 24 && shown.includes(`blk_${copies.at(-1).block} is copied`);
  });
  expect(await activity.textContent()).toContain('DataNode node2 is disconnected');
});

test('dead daemons are still shown after the NameNode restarts, and a lost log is called lost', async () => {
  const { host } = attempt;
  const page = await open('');
  await cluster.kill('datanode', host);
  await cluster.kill('tasktracker', host);
  await cluster.kill('secondarynamenode');
  await cluster.kill('namenode');
  const nameNode = cluster.howdah('namenode');
  const hdfs = page.getByRole('region', { name: 'HDFS' });
  for (const text of [
    '1 DataNode dead',
    '1 live, 1 dead',
    /blocks under-replicated/,
    'The SecondaryNameNode is dead',
  ])
    await sees(hdfs, text);
  await sees(page.getByRole('region', { name: 'MapReduce' }), '1 TaskTracker lost');
  await expectAccessible(page);
  await go(page, 'nodes');
  await sees(page.getByRole('article', { name: host }), 'DataNode dead');
  await sees(page.getByRole('article', { name: host }), 'TaskTracker dead');
  await expectAccessible(page);

  await cluster.start();
  await go(page, `attempt?id=${attempt.attempt}`);
  await sees(page, 'The log is gone');
  expect(await cluster.howdah('job', '-logs', attempt.attempt)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`The log of ${attempt.attempt} is lost`),
  });
  await cluster.stop();
  await nameNode;
});
