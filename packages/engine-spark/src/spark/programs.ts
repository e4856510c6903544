import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from '@howdah/loader';
import { WATCHDOG_PROGRAM } from '@howdah/processes';
import { DRIVER_SCRIPT, TASK_PROGRAM, TRACKER_PROGRAM } from '../built.js';

/** Libraries written as CommonJS call `require` for Node's own modules. */
const REQUIRE =
  "import { createRequire as __makeRequire } from 'node:module'; const require = __makeRequire(import.meta.url);";

/**
 * Puts in `directory` the driver's script, whose path it resolves to, and the programs that the
 * script ships to executors. They have no Howdah, so each program becomes one file with all it imports.
 */
export async function writePrograms(directory: string): Promise<string> {
  const programs = await compile("Howdah's program for executors", 'INTERNAL', {
    entryPoints: {
      'howdah-tracker': fileURLToPath(TRACKER_PROGRAM),
      'howdah-task': fileURLToPath(TASK_PROGRAM),
      'howdah-watchdog': fileURLToPath(WATCHDOG_PROGRAM),
    },
    outdir: directory,
    outExtension: { '.js': '.mjs' },
    target: 'node20',
    // Executors never bundle.
    external: ['esbuild'],
    banner: { js: REQUIRE },
  });
  for (const { path, contents } of programs) await writeFile(path, contents);
  const script = join(directory, 'howdah_driver.py');
  await copyFile(DRIVER_SCRIPT, script);
  return script;
}
