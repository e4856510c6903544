import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Options } from 'tsup';
import { jsonAsText } from './scripts/json-as-text.js';
import { licenceNotices } from './scripts/licence-notices.js';
import { browserBundles } from './tsup.browser.js';

const EXAMPLES = 'packages/jobs/src/examples';

const common: Options = {
  format: 'esm',
  target: 'node20',
  silent: true,
  removeNodeProtocol: false,
};

/** Bundles every workspace and library in. Only esbuild stays outside, since it has a binary. */
function selfContained(outDir: string): Options {
  return {
    ...common,
    outDir,
    noExternal: [/^(?!esbuild$)/],
    // Libraries written as CommonJS call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    esbuildPlugins: [jsonAsText, licenceNotices(`${outDir}/THIRD-PARTY-NOTICES.txt`)],
    esbuildOptions(options) {
      options.conditions = ['howdah-source'];
      // Node is given RxJS's CommonJS build, from which nothing unused can be dropped.
      options.alias = { rxjs: resolve('node_modules/rxjs/dist/esm/index.js') };
    },
  };
}

/** The package `howdah`, in a few files, so that it installs on its own and starts quickly. */
export default defineConfig([
  {
    ...selfContained('dist'),
    entry: {
      index: 'src/index.ts',
      conformance: 'src/conformance.ts',
      simulator: 'src/simulator.ts',
      howdah: 'packages/cli/src/main.ts',
      'sim-thread': 'packages/cli/src/sim-thread.ts',
      'check-process': 'packages/conformance/src/check-process.ts',
      'clause-process': 'packages/conformance/src/clause-process.ts',
      'daemon-process': 'packages/supervisor/src/daemon-process.ts',
      watchdog: 'packages/runtime-node/src/watchdog.ts',
    },
    clean: ['!browser/**', '!examples/**', '!spark/**', '!task/**', '!*.d.ts'],
  },
  {
    // Apart from the rest, so that a task loads none of the daemons' code.
    ...selfContained('dist/task'),
    entry: { process: 'packages/runtime-node/src/task-process.ts' },
    clean: true,
  },
  {
    // What runs on Spark, and likewise needs none of it.
    ...selfContained('dist/spark'),
    entry: {
      driver: 'packages/engine-spark/src/spark-driver.py',
      task: 'packages/engine-spark/src/spark-task.ts',
      tracker: 'packages/engine-spark/src/spark-tracker.ts',
    },
    loader: { '.py': 'copy' },
    clean: true,
  },
  {
    // The examples stay job files, which import the job API as a user's do.
    ...common,
    entry: readdirSync(EXAMPLES).map((name) => `${EXAMPLES}/${name}`),
    outDir: 'dist/examples',
    splitting: false,
    tsconfig: 'packages/jobs/tsconfig.json',
    external: ['@howdah/mr-core/api'],
  },
  browserBundles('packages/web-ui'),
]);
