import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/sequencer.js';

// Tests import each package's source, so a failure points at the line to fix.
const conditions = ['howdah-source', 'node'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    setupFiles: ['./test/support/seed.ts'],
    // Many tests only wait for processes of their own, so even two cores have room for two files.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Loading every package's source again for each file would take a fifth of the time.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      {
        extends: true,
        test: { name: 'quick', include: ['{packages/*/,}test/**/*.test.ts'] },
      },
      { extends: true, test: { name: 'slow', include: ['{packages/*/,}test/**/*.slow.ts'] } },
      { extends: true, test: { name: 'interop', include: ['test/**/*.interop.ts'] } },
      ...['chromium', 'firefox'].map((browser) => ({
        extends: true as const,
        test: {
          name: browser,
          include: ['test/**/*.browser.ts'],
          provide: { browser },
          testTimeout: 300_000,
          expect: { poll: { timeout: 90_000 } },
        },
      })),
    ],
  },
});
