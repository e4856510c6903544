import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, expect, inject, onTestFinished } from 'vitest';
import { launchChromium, launchFirefox } from './launch-browser.js';

const isLocal = ({ hostname }: URL) => ['', '127.0.0.1', 'localhost'].includes(hostname);

const downloadFolders = new WeakMap<Browser, string>();

/**
 * One browser for a test file: the one that its vitest project names. The result opens a page, which
 * fails its test if a script throws or if it asks another machine for anything.
 *
 * Firefox takes `colorScheme` and `reducedMotion` only at its start, so each choice of those starts
 * another, and `page.emulateMedia` does nothing there.
 */
export function useBrowser() {
  const isFirefox = inject('browser') === 'firefox';
  const downloadsPath = mkdtempSync(join(tmpdir(), 'howdah-downloads-'));
  const browsers = new Map<string, Browser>();
  afterAll(async () => {
    for (const browser of browsers.values()) await browser.close();
    rmSync(downloadsPath, { recursive: true, force: true });
  });

  async function browserFor({ colorScheme, reducedMotion }: BrowserContextOptions) {
    const media = isFirefox ? { colorScheme, reducedMotion } : {};
    const key = JSON.stringify(media);
    if (!browsers.has(key)) {
      const browser = await (isFirefox ? launchFirefox : launchChromium)({ downloadsPath }, media);
      downloadFolders.set(browser, downloadsPath);
      browsers.set(key, browser);
    }
    return browsers.get(key);
  }

  return async (options: BrowserContextOptions = {}) => {
    const context = await (await browserFor(options)).newContext(options);
    context.setDefaultTimeout(90_000);
    const faults: string[] = [];
    context.on('weberror', (event) => {
      // Firefox also counts as errors its notes of what a page's policy has blocked.
      if (event.error().name !== 'Content-Security-Policy') faults.push(String(event.error()));
    });
    await context.route(
      (url) => !isLocal(url),
      (route) => {
        faults.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  };
}

/** The text of each file that a page's browser has saved. Firefox sends no event for a blob's. */
export function downloadsOf(page: Page) {
  const folder = downloadFolders.get(page.context().browser());
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
}

/**
 * Fails unless axe finds no fault in the page as it is now, by its default rules: WCAG A and AA, and
 * its best practices. The failure names each rule, element and remedy.
 */
export async function expectAccessible(page: Page) {
  // Not a script element, which a page's content security policy would block.
  await page.evaluate(`${axe.source}; undefined`);
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run({ resultTypes: ['violations'], preload: false })`,
  );
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target.join(' ')}: ${failureSummary}`),
  );
  expect(faults, `axe on ${page.url().slice(0, 200)}`).toEqual([]);
}
