import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import {
  asTrace,
  busyRun,
  inOrder,
  ODD_NAME,
  troubledRun,
} from '../../packages/web-ui/test/trace/support.js';
import { expectAccessible, useBrowser } from '../support/browser.js';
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
  await explains('in.txt: 6 B from byte 0');
  expect(await part('_m_000000_0').locator('[data-mark="map.spilled"]').count()).toBe(1);
  const steps = { Read: 'readBlock', Write: 'addBlock', Submission: 'submitJob', Shuffle: 'm0_0' };
  for (const [view, label] of Object.entries(steps)) {
    await show(view);
    expect(await page.locator('svg').textContent()).toContain(label);
  }
  await show('Write');
  const writes = await page.locator('select').textContent();
  expect(writes).toContain('.attempts');
  expect(writes).not.toMatch(/failure|unknown/);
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
  const save = async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), press('Save as SVG')]);
    return readFileSync(await download.path(), 'utf8');
  };
  expect(await save()).toMatch(/^<svg [^]*The shuffle of[^]*Only a part: steps 1–\d+ of \d+/);
  await show('Timeline');
  expect(await save()).not.toContain('Only a part');
  await press('Zoom in');
  expect(await save()).toMatch(/Only a part: from [\d.]+ s to [\d.]+ s/);
});

test('a shared flag gives each event its own time, and stays explained after a zoom', async () => {
  const fault = (timeMs, target) => ({ type: 'fault.injected', fault: 'crash', target, timeMs });
  const events = [
    ...busyRun(10).slice(0, -1),
    ...inOrder(fault(10_000, 'a'), fault(41_000, 'b'), fault(3_600_000, 'c')),
  ];
  const { page, part, press, explains } = await openEvents(events);
  await part('crash: a +1').dispatchEvent('click');
  await explains('00:00:10.000 to 00:00:41.000 UTC');
  for (let times = 0; times < 4; times++) await press('Zoom in');
  await part('crash: b').waitFor();
  expect(await page.locator('aside dt').allTextContents()).toEqual([
    '00:00:10.000 crash: a',
    '00:00:41.000 crash: b',
  ]);
  expect(await page.locator('[aria-pressed="true"]').count()).toBe(2);
  await part('crash: b').dispatchEvent('click');
  await explains('00:00:41.000 UTC');
  expect(await page.locator('[aria-pressed="true"]').count()).toBe(1);
});

test('the arrow keys keep each step clear of the panel, and Mermaid can be copied', async () => {
  const viewport = { width: 1024, height: 700 };
  const { page, show, press, explains } = await openEvents(troubled.events, { viewport });
  await show('Write');
  await page.locator('.canvas').focus();
  const steps = await page.locator('[data-key]').count();
  for (let step = 1; step <= steps; step++) {
    await page.keyboard.press('ArrowRight');
    await explains(new RegExp(`^${step}\\. `));
    const [top, bottom, panelTop] = await page.evaluate(() => {
      const { top, bottom } = document.activeElement.getBoundingClientRect();
      return [top, bottom, document.querySelector('aside').getBoundingClientRect().top];
    });
    expect(top, `step ${step}`).toBeGreaterThanOrEqual(0);
    expect(bottom, `step ${step}`).toBeLessThanOrEqual(Math.min(panelTop, viewport.height));
  }

  await page.getByText('As Mermaid').click();
  await press('Copy');
  await page.getByText('Copied.').waitFor();
  await page.evaluate(() => document.body.append(document.createElement('textarea')));
  await page.locator('textarea').press('ControlOrMeta+v');
  expect(await page.locator('textarea').inputValue()).toMatch(/^sequenceDiagram\n[^]*drops out/);
});

test('on a phone every view is accessible and fits, and the events can be searched and read', async () => {
  const fault = { type: 'policy.fault', port: 'scheduler', reason: 'It threw.', source: 'test' };
  const events = [...troubled.events, { ...fault, timeMs: troubled.events.at(-1).timeMs }];
  const { page, show } = await openEvents(events, { viewport: { width: 390, height: 800 } });
  for (const view of ['Failure', ...VIEWS]) {
    await show(view);
    if (view === 'Write') {
      const chart = await page.locator('.canvas').boundingBox();
      const hint = await page.locator('aside').boundingBox();
      expect(hint.y).toBeGreaterThanOrEqual(chart.y + chart.height);
    }
    if (view === 'Events') await page.locator('[type=search]').fill('r0_0 copied');
    else if (view !== 'Failure') await page.locator('[data-key]').first().dispatchEvent('click');
    if (view === 'Write') await page.getByText('As Mermaid').click();
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(390);
  }
  expect(await page.getByRole('status').textContent()).toBe('12 events');
  const details = await page.locator('td:last-child').first().boundingBox();
  expect(details.width).toBeGreaterThan(300);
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
