import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { median } from '../report.js';

const FILE_COUNTS = [250_000, 500_000, 1_000_000];
const MOST_BYTES_PER_FILE = 500;
/** Four times the files take four times as long if growth is linear, and sixteen if quadratic. */
const MOST_SLOWDOWN = 5;

/** Memory is counted over that of a NameNode with no files. */
export async function nameNodeSize({ scale, rounds, folder, signal }) {
  const program = await bundleRestarts(folder);
  async function restart(files) {
    const args = [program, join(folder, `name-${files}`), files, rounds].map(String);
    const { stdout } = await promisify(execFile)(process.execPath, args, { signal });
    const runs = JSON.parse(stdout);
    const middle = (key) => [key, median(runs.map((run) => run[key]))];
    return { files, ...Object.fromEntries(Object.keys(runs[0]).map(middle)) };
  }

  const empty = await restart(0);
  const results = [];
  for (const count of FILE_COUNTS) results.push(await restart(Math.ceil(count * scale)));
  const [fewest, most] = [results[0], results.at(-1)];
  const perFile = (what, key) => ({
    what: `${what}, for each of ${most.files} files`,
    value: (most[key] - empty[key]) / most.files,
    unit: 'bytes',
    atMost: MOST_BYTES_PER_FILE,
  });
  return [
    perFile('live objects', 'liveBytes'),
    perFile('peak resident memory', 'peakBytes'),
    ...results.map(({ files, seconds }) => ({
      what: `restart with ${files} files`,
      value: seconds,
      unit: 's',
    })),
    {
      what: 'restart with four times the files',
      value: most.seconds / fewest.seconds,
      unit: 'times as long',
      atMost: MOST_SLOWDOWN,
    },
  ];
}

/** It uses parts of the NameNode that the package does not export, so it is built from source. */
async function bundleRestarts(folder) {
  const outfile = join(folder, 'restarts.mjs');
  await build({
    entryPoints: [fileURLToPath(new URL('restarts.js', import.meta.url))],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    conditions: ['howdah-source'],
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
  });
  return outfile;
}
