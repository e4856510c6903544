import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import {
  asTrace,
  busyRun,
  ODD_NAME,
  troubledRun,
} from '../../packages/web-ui/test/trace/support.js';
import { useBrowser } from '../support/browser.js';
import { workspace } from '../support/command.js';

const VIEWS = [
  'Timeline',
  'Replicas',
  'Read',
  'Write',
  'Submission',
  'Checkpoint',
  'Shuffle',
  'Events',
];
const newPage = useBrowser();
let troubled;
beforeAll(async () => void (troubled = await troubledRun()));

/** Makes the page of the folder's `run.jsonl` with the built command, and opens it. */
async function open({ cwd, howdah }, options?) {
  expect(await howdah('trace', 'run.jsonl', '--out', 'page.html')).toMatchObject({ code: 0 });
  const page = await newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(100_000);
  await page.goto(pathToFileURL(join(cwd, 'page.html')).href);
  return {
    page,
    part: (name) => page.locator(`[data-key][aria-label*="${name}"]`).first(),
    press: (name) => page.locator('button', { hasText: name }).click(),
    /** Waits until the panel has `text`. */
    explains: (text) => page.locator('aside', { hasText: text }).waitFor(),
    async show(view) {
      await page.locator('nav a', { hasText: view }).click();
      await page.locator('nav [aria-current]', { hasText: view }).waitFor();
    },
  };
}
const openEvents = (events, options?) => open(workspace({ 'run.jsonl': asTrace(events) }), options);

test('the page of a real run draws its attempts and its protocols', async () => {
  const folder = workspace({ 'in.txt': 'a b a\n' });
  await folder.howdah('run', 'wordcount', 'in.txt', 'out', '--trace', 'run.jsonl');
  const { page, part, show, explains } = await open(folder);
  // On a busy machine the bar may be too thin to aim at.
  await part('_m_000000_0').dispatchEvent('click');
  await explains('first in the queue');
  expect(await part('_m_000000_0').locator('[data-mark="map.spilled"]').count()).toBe(1);
  const steps = { Read: 'readBlock', Write: 'addBlock', Submission: 'submitJob', Shuffle: 'm0_0' };
  for (const [view, label] of Object.entries(steps)) {
    await show(view);
    expect(await page.locator('svg').textContent()).toContain(label);
  }
});

test('a click, or the keyboard alone, gives the reason for a placement or an assignment', async () => {
  const { page, part, show, explains } = await openEvents(troubled.events);
  await part('_m_000004_1').click();
  await explains('it is a speculative attempt');

  await show('Replicas');
  await page.locator('select').selectOption('/books.txt');
  await part(`block 2 on ${troubled.victim}`).click();
  await explains(`Why on ${troubled.victim}`);
  await explains('Dropped from the pipeline');

  await show('Write');
  await page.getByRole('button', { name: 'Save as SVG' }).focus();
  for (const key of ['Tab', 'ArrowRight', 'ArrowDown', 'ArrowRight'])
    await page.keyboard.press(key);
  await explains('in another rack');
  expect(await page.locator(':focus').getAttribute('data-key')).toBe('3');
  const halo = page.locator(':focus > .halo');
  expect(await halo.evaluate((it) => getComputedStyle(it).strokeWidth)).toBe('3px');
});

test('every chart keeps its text inside, follows the dark theme, and saves as an image', async () => {
  const { page, show, press } = await openEvents(troubled.events, { colorScheme: 'dark' });
  for (const view of VIEWS.slice(0, -1)) {
    await show(view);
    const faults = await page.locator('svg').evaluate((svg) => {
      const frame = svg.getBoundingClientRect();
      const outside = [...svg.querySelectorAll('text')].filter((text) => {
        const { left, right, bottom } = text.getBoundingClientRect();
        return left < frame.left || right > frame.right || bottom > frame.bottom;
      });
      const unthemed = [...svg.querySelectorAll('*')].filter((shape) =>
        ['fill', 'stroke'].some((name) => {
          const hex = shape.getAttribute(name)?.match(/(?<=^#(..)*)../g);
          return (
            hex &&
            getComputedStyle(shape)[name] === `rgb(${hex.map((it) => parseInt(it, 16)).join(', ')})`
          );
        }),
      );
      return [...outside, ...unthemed].map((shape) => shape.outerHTML);
    });
    expect(faults, view).toEqual([]);
  }
  const [download] = await Promise.all([page.waitForEvent('download'), press('Save as SVG')]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/^<svg [^]*The shuffle of/);
});

test('names stay text in every view, and in an SVG file', async () => {
  const name = `</script>${ODD_NAME}`;
  const text = asTrace(troubled.events).replace(
    /books\.txt|wordcount|Bad record|node1|rack1/g,
    () => JSON.stringify(name).slice(1, -1),
  );
  const folder = workspace({ 'run.jsonl': text });
  const { page, show } = await open(folder);
  for (const view of VIEWS) {
    await show(view);
    if (view !== 'Events') await page.locator('[data-key]').first().dispatchEvent('click');
    expect(await page.locator('img, main script').count(), view).toBe(0);
  }
  expect(await page.locator('table').textContent()).toContain(name);

  await folder.howdah('trace', 'run.jsonl', '--svg', 'write', '--out', 'write.svg');
  await page.goto(pathToFileURL(join(folder.cwd, 'write.svg')).href);
  expect(await page.locator('parsererror, img, script').count()).toBe(0);
  expect(await page.locator('text').first().textContent()).toContain('/</script><');
});

test('with 100,000 events each view stays small, and any attempt or write can be reached', async () => {
  const { page, part, show, press, explains } = await openEvents(busyRun(100_000));
  const expectSmall = async (what) =>
    expect(await page.evaluate(() => document.querySelectorAll('*').length), what).toBeLessThan(
      6000,
    );
  await page.getByText('10,001 attempts').waitFor();
  await expectSmall('the whole timeline');
  await part(' attempts').click();
  await explains('Zoom in to tell them apart');
  for (let times = 0; times < 4; times++) await press('Zoom in');
  await expectSmall('part of the timeline');
  await part('_m_000012_0').dispatchEvent('click');
  await explains('it is number 12');

  for (const view of ['Replicas', 'Shuffle', 'Events', 'Write']) {
    await show(view);
    await expectSmall(view);
  }
  await page.locator('[type=search]').fill('/file9876 ');
  await page.locator('select').selectOption('write-9877');
  await page.locator('svg', { hasText: 'Writing /file9876' }).waitFor();
}, 600_000);
