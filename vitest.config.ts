import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/sequencer.js';

// Tests import each package's source, so a failure points at the line to fix.
const conditions = ['howdah-source', 'node'];

/** A project does not extend the root, since it would then ignore `--maxWorkers`. */
const project = (name: string, files: string, more = {}) => ({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    name,
    include: [files],
    setupFiles: ['./test/support/seed.ts'],
    // Loading every package's source again for each file would take a fifth of the time.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 300_000,
    ...more,
  },
});

const inBrowser = (browser: string) =>
  project(browser, 'test/**/*.browser.ts', {
    provide: { browser },
    testTimeout: 300_000,
    expect: { poll: { timeout: 90_000 } },
  });

export default defineConfig({
  test: {
    // Many tests only wait for processes of their own, so even two cores have room for two files.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    sequence: { sequencer: LongestFirst },
    projects: [
      project('quick', '{packages/*/,}test/**/*.test.ts'),
      project('slow', '{packages/*/,}test/**/*.slow.ts'),
      project('interop', 'test/**/*.interop.ts'),
      inBrowser('chromium'),
      inBrowser('firefox'),
    ],
  },
});
