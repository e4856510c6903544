import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { expectAccessible, useBrowser } from '../support/browser.js';
import { put, useCluster } from '../support/cluster.js';

vi.setConfig({ testTimeout: 300_000 });

const MARKUP = '<img src=x onerror=alert(1)>';
const FILE = `${MARKUP} 100% é+#?.txt`;

// The tests name attempts, so a TaskTracker that a busy machine delays must not be declared lost.
const cluster = useCluster('--nodes', '3', '-D', 'mapred.tasktracker.expiry.interval=600000');
const newPage = useBrowser();
let link;
beforeAll(async () => {
  [link] = /^http:\S+$/m.exec((await cluster.howdah('cluster', 'start')).stdout);
});

/** Opens a link. Whatever the page's policy blocks, or a dialog, fails the test. */
async function open(url = link) {
  const page = await newPage();
  page.setDefaultTimeout(90_000);
  await page.addInitScript(() => {
    window.alert = () => reportError(new Error('Text was run as code.'));
    addEventListener('securitypolicyviolation', (event) => reportError(event.violatedDirective));
  });
  await page.goto(url);
  return page;
}

const linkIn = (page, name) => page.getByRole('link', { name }).first();
const tab = (page, name) => page.getByRole('navigation', { name: 'Pages' }).getByText(name).click();
const sees = (within, text) => within.getByText(text).first().waitFor();
const focusIn = (page) => page.evaluate(() => document.activeElement.textContent);

test('the link signs in once, and its token is left nowhere', async () => {
  const { origin, hash } = new URL(link);
  const token = hash.split('=')[1];
  const page = await open(origin);
  await sees(page, 'howdah cluster status --cluster DIR');
  await page.goto(link.slice(0, -60));
  await sees(page.getByRole('alert'), 'The link has expired, is incomplete');

  const asked = [];
  page.on('request', (request) => asked.push(request.url(), request.headers().referer));
  await page.goto('about:blank');
  await page.goto(link);
  await sees(page.getByRole('region', { name: 'HDFS' }), '3 live, 0 dead');
  await sees(page.getByRole('region', { name: 'MapReduce' }), 'Ready for jobs');
  const visited = await page.evaluate(() => navigation.entries().map(({ url }) => url));
  expect(visited).toEqual([expect.stringContaining(origin)]);
  await page.reload();
  await sees(page, 'DataNode node2 joined, on /rack2');

  const kept = [asked, visited, page.url(), await page.context().storageState()];
  const logs = (await cluster.daemons()).map(({ log }) => readFileSync(log, 'utf8'));
  expect(JSON.stringify([kept, logs])).not.toContain(token);
  expect(await page.context().cookies()).toEqual([]);

  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.reload();
  await sees(page, 'You need a link');
});

test('a job is followed from its start to the history, by keyboard', async () => {
  const gate = join(cluster.cwd, 'gate');
  writeFileSync(
    join(cluster.cwd, 'job.mjs'),
    `import { existsSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    export default {
      name: ${JSON.stringify(MARKUP)},
      async *map(_, line, context) {
        console.log(context.conf.markup);
        context.counter(context.conf.markup, 'LINES').increment(2n ** 60n + 1n);
        while (line === 'slow' && !existsSync(${JSON.stringify(gate)})) {
          context.setStatus('at the gate');
          await setTimeout(50);
        }
        yield [line, 1];
      },
      reduce: (line) => [[line, 1]],
    };`,
  );
  const { hdfs, jobs } = await cluster.open();
  await put(hdfs, '/in/a', 'quick\n');
  await put(hdfs, '/in/b', 'slow\n');
  const page = await open();
  await tab(page, 'Jobs');
  await sees(page, 'No job has run yet');
  const noSpeculation = ['map', 'reduce'].map((type) => `mapreduce.${type}.speculative=false`);
  const conf = [`markup=${MARKUP}`, ...noSpeculation].flatMap((pair) => ['-D', pair]);
  const run = cluster.howdah('run', 'job.mjs', '/in', '/out', ...conf);

  await sees(page.getByRole('row', { name: MARKUP }), 'running');
  await linkIn(page, MARKUP).press('Enter');
  const attempts = page.getByRole('table', { name: 'Attempts' });
  await sees(attempts, 'at the gate');
  // The reduce has copied one map of two, and copying is a third of its work.
  await sees(attempts, 'shuffle 16%');
  expect(await focusIn(page)).toBe(`${MARKUP} running`);
  await page.getByRole('application').focus();
  await page.keyboard.press('ArrowRight');
  await sees(page.getByLabel('Explanation'), 'first in the queue');

  await tab(page, 'Queues');
  await sees(page.getByRole('table', { name: 'Shares' }), 'holds 1 of');
  await linkIn(page.getByRole('table', { name: 'Shares' }), MARKUP).waitFor();
  await expectAccessible(page);
  await page.goBack();
  await linkIn(attempts, 'r_000000_0').focus();
  writeFileSync(gate, '');
  await sees(page.getByRole('heading', { level: 1 }), 'succeeded');
  await sees(attempts.getByRole('row', { name: 'r_000000_0' }), 'succeeded');
  await sees(page.getByRole('table', { name: MARKUP }), '2,305,843,009,213,693,954');
  expect(await focusIn(page)).toBe('r_000000_0');
  expect((await run).code).toBe(0);

  await linkIn(attempts, 'm_000000_0').press('Enter');
  expect(await page.getByLabel('Log', { exact: true }).textContent()).toBe(`${MARKUP}\n`);
  await tab(page, 'History');
  await sees(page.getByRole('row', { name: MARKUP }), 'succeeded');
  await page.getByRole('searchbox').fill('failed');
  await page.keyboard.press('Enter');
  await sees(page, 'No job matches that.');

  // Another user sees its progress, but not its attempts, nor a private file.
  await put(hdfs, '/private', 'for the owner', { mode: 0o600 });
  const [{ job }] = await jobs.list({ all: true });
  const { stdout } = await cluster.howdah('token', '--user', 'ann', '--link');
  await page.goto(stdout.trim());
  await page.getByRole('banner').getByText('ann', { exact: true }).waitFor();
  await tab(page, 'Files');
  await linkIn(page, 'private').click();
  await sees(page, 'Permission denied');
  await tab(page, 'History');
  await linkIn(page, job).click();
  await sees(page, 'ann does not administer the queue default');
  await sees(page, '100% of 2');
});

test('on a phone, files are paged through, and a dead DataNode shows in their replicas', async () => {
  const { hdfs } = await cluster.open();
  const page = await open();
  const names = Array.from({ length: 120 }, (_, at) => String(at).padStart(80, '0'));
  await Promise.all(names.map((name) => hdfs.mkdirs(`/many/${name}`)));
  await page.setViewportSize({ width: 375, height: 700 });
  await tab(page, 'Files');
  await linkIn(page, 'many/').click();
  await sees(page, '1 to 50 of 120');
  await linkIn(page, 'Next').press('Enter');
  await sees(page, '51 to 100 of 120');
  await page.keyboard.press('Enter');
  await sees(page, '101 to 120 of 120');
  expect(await page.locator('tbody tr').count()).toBe(20);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);

  await put(hdfs, `/${FILE}`, MARKUP, { replication: 2 });
  const [{ nodes }] = await hdfs.blockLocations(`/${FILE}`);
  const { host, rack } = nodes[0];
  const spare = ['node1', 'node2', 'node3'].find((name) => nodes.every((n) => n.host !== name));
  await tab(page, 'Files');
  await linkIn(page, FILE).click();
  const blocks = page.getByRole('table', { name: 'Blocks' });
  await sees(blocks, `${host} ${rack}`);
  expect(await page.getByLabel('Contents').textContent()).toBe(MARKUP);

  await cluster.kill('datanode', host);
  await blocks.getByText(host).waitFor({ state: 'detached' });
  await sees(blocks, spare);
  await sees(blocks, '2 of 2');
  await tab(page, 'Nodes');
  await sees(page.getByRole('region', { name: rack }).getByRole('article', { name: host }), 'dead');
  await tab(page, 'Overview');
  await sees(page, '2 live, 1 dead');
  await sees(page, /blocks? under-replicated/);
  await sees(page.getByRole('list', { name: 'Activity' }), `DataNode ${host} is dead`);
});

// From the JobTracker, which stays up: a port that is given up may be taken by another test.
test('the pages say when a master is down, catch up, and do not delay a stop', async () => {
  const [{ http }] = await cluster.daemons('jobtracker');
  const page = await open(link.replace(new URL(link).origin, http));
  const alert = page.getByRole('alert');
  await sees(page, '2 live, 1 dead');
  await cluster.kill('namenode');
  await sees(alert, 'The NameNode is down.');
  await sees(page.getByRole('region', { name: 'HDFS' }), 'This is out of date.');

  await cluster.start();
  await sees(page, '3 live, 0 dead');
  await alert.getByText('is down').waitFor({ state: 'detached' });

  await page.context().setOffline(true);
  await tab(page, 'Nodes');
  await sees(page, 'The cluster does not answer.');
  await page.context().setOffline(false);
  await sees(page.getByRole('article', { name: 'node1' }), 'replicas');

  const { code, stderr } = await cluster.howdah('cluster', 'stop');
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('killed')]);
  await sees(alert, 'The daemon that serves this page is down.');
});
