/*
 * Shows that the simulator's checkers find real bugs. Each bug is planted in a bundle of its own, so no
 * source file changes, and must be found within the first seeds, on which the real code is clean.
 */
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { BUGS, plant } from './bugs.js';

const SEEDS = 200;
const root = resolve(import.meta.dirname, '../..');

/** The simulator and the daemons, with `bug` in them if one is given. */
async function load(outfile, bug) {
  let isPlanted = false;
  const setup = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (path !== join(root, bug.file)) return undefined;
      isPlanted = true;
      return { contents: plant(bug, await readFile(path, 'utf8')), loader: 'ts' };
    });
  await build({
    entryPoints: [join(root, 'packages/simulator/src/index.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    conditions: ['howdah-source'],
    plugins: bug ? [{ name: 'plant', setup }] : [],
  });
  if (bug && !isPlanted) throw new Error(`${bug.file} is not part of the simulator's bundle.`);
  return (await import(pathToFileURL(outfile).href)).default;
}

/** The first seed on which a checker fails, in words. */
async function firstFinding({ planOf, play }) {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { finding } = await play(planOf(seed));
    if (finding) return `seed ${seed}, ${finding.checker}: ${finding.problem.split('\n')[0]}`;
  }
  return undefined;
}

const folder = await mkdtemp(join(tmpdir(), 'howdah-bugs-'));
try {
  for (const [index, bug] of [undefined, ...BUGS].entries()) {
    const finding = await firstFinding(await load(join(folder, `${index}.cjs`), bug));
    const isRight = Boolean(finding) === Boolean(bug);
    console.log(`${isRight ? 'ok    ' : 'FAILED'} ${bug?.name ?? 'No bug'}`);
    console.log(`       ${finding ?? `clean on seeds 1 to ${SEEDS}`}`);
    if (!isRight) process.exitCode = 1;
    // Whatever fails without a bug would seem to find every bug.
    if (!isRight && !bug) break;
  }
} finally {
  await rm(folder, { recursive: true });
}
