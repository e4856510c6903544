import { execFileSync } from 'node:child_process';
import { chromium, firefox, type BrowserContextOptions, type LaunchOptions } from 'playwright-core';

const onPath = (program: string) =>
  execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

/** Starts the Chromium on the PATH, or the one that HOWDAH_CHROMIUM names. */
export const launchChromium = (options: LaunchOptions) =>
  chromium.launch({
    ...options,
    executablePath: process.env.HOWDAH_CHROMIUM ?? onPath('chromium'),
  });

/** Playwright turns off telemetry and updates. With these too, Firefox calls no other machine. */
const LOOPBACK_ONLY = {
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'network.captive-portal-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
};

/** As Playwright sets up Chromium: scroll bars take no room, and Back loads the page again. */
const LIKE_CHROMIUM = {
  'ui.useOverlayScrollbars': 1,
  'browser.sessionhistory.max_total_viewers': 0,
};

/** Starts the stock Firefox on the PATH, or the one that HOWDAH_FIREFOX names, for WebDriver BiDi. */
export const launchFirefox = (options: LaunchOptions, media: BrowserContextOptions) =>
  firefox.launch({
    ...options,
    channel: 'moz-firefox',
    executablePath: process.env.HOWDAH_FIREFOX ?? onPath('firefox-esr'),
    // Without this, a release of Firefox ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    firefoxUserPrefs: {
      ...LOOPBACK_ONLY,
      ...LIKE_CHROMIUM,
      'layout.css.prefers-color-scheme.content-override': media.colorScheme === 'dark' ? 0 : 1,
      'ui.prefersReducedMotion': media.reducedMotion === 'reduce' ? 1 : 0,
    },
  });
