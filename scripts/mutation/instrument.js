// Stryker's mutants of one adapter, and a build of the adapter with any one of them.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Instrumenter } from '@stryker-mutator/instrumenter';
import { build } from 'esbuild';

/** The project's folder. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

// Stryker puts every mutant into the code, behind calls like these. Fixing their answers in the text
// lets a build run at full speed, in whichever process loads it.
const IS_ACTIVE = /stryMutAct_9fa48\d*\("(\d+)"\)/g;
const COVERS = /stryCov_9fa48\d*\(("\d+"(?:,\s*"\d+")*)\)/g;

/** A bundled CommonJS package needs this to reach Node's modules. */
const REQUIRE = {
  js: "import { createRequire as __makeRequire } from 'node:module'; const require = __makeRequire(import.meta.url);",
};

const quiet = { debug() {}, info() {}, warn: console.error, isDebugEnabled: () => false };

/** Resolves to an adapter's `mutants`, and to `bundles`: the text of each file of its build, by path. */
export async function instrument(subject) {
  const list = ['ls-files', '--cached', '--others', '--exclude-standard', ...subject.files];
  const paths = execFileSync('git', list, { cwd: ROOT, encoding: 'utf8' }).match(/^.*\.ts$/gm);
  const sources = new Map(paths.map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]));
  const { files, mutants } = await new Instrumenter(quiet).instrument(
    [...sources].map(([name, content]) => ({ name, content, mutate: true })),
    { plugins: null, excludedMutations: [], ignorers: [] },
  );
  const isNamed = (path) => (subject.bundled ?? []).some((name) => path.startsWith(name));
  const stdin = { contents: subject.module, resolveDir: ROOT, loader: 'ts' };
  const bundles = { 'adapter.mjs': await bundle({ stdin }, mutatedSources(files, isNamed)) };
  // A program is started often, and one file loads much faster than its packages would.
  const whole = mutatedSources(files, (path) => path !== 'esbuild');
  for (const [path, source] of Object.entries(subject.programs ?? {}))
    bundles[path] = await bundle({ entryPoints: [join(ROOT, source)], banner: REQUIRE }, whole);
  return { mutants: mutants.map((one) => describe(one, sources.get(one.fileName))), bundles };
}

/** Writes a build with one mutant, and returns the URL of its module. `worker.js` counts its runs. */
export function writeMutant(bundles, id, folder) {
  return write(bundles, folder, (text) =>
    text
      .replace(COVERS, '0')
      .replace(IS_ACTIVE, (_, one) =>
        one === id ? '(globalThis.onMutantRun?.(), true)' : 'false',
      ),
  );
}

/** Writes a build with no mutant. Any process that runs it lists the mutants that it reaches in `log`. */
export function writeForCoverage(bundles, log, folder) {
  const prelude = `import { appendFileSync as __append } from 'node:fs';
    const __runs = (globalThis.mutantRuns = new Map());
    function __cover(ids) {
      if (!__runs.has(ids)) __append(${JSON.stringify(log)}, ids + ',');
      __runs.set(ids, (__runs.get(ids) ?? 0) + 1);
    }\n`;
  const call = (_, ids) => `__cover('${ids.replace(/["\s]/g, '')}')`;
  return write(
    bundles,
    folder,
    (text) => prelude + text.replace(COVERS, call).replace(IS_ACTIVE, 'false'),
  );
}

function write(bundles, folder, rewrite) {
  for (const [path, text] of Object.entries(bundles)) {
    const file = join(folder, 'dist', path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, rewrite(text));
  }
  return pathToFileURL(join(folder, 'dist/adapter.mjs')).href;
}

async function bundle(input, plugin) {
  const { outputFiles } = await build({
    ...input,
    ...{ bundle: true, write: false, format: 'esm', platform: 'node', target: 'node20' },
    conditions: ['howdah-source'],
    plugins: [plugin],
  });
  return outputFiles[0].text;
}

/** Gives esbuild Stryker's text for each mutated file, and leaves other packages to their own builds. */
function mutatedSources(files, isBundled) {
  const contentOf = new Map(files.map(({ name, content }) => [name, content]));
  return {
    name: 'mutated-sources',
    setup(esbuild) {
      esbuild.onResolve({ filter: /^[^./#]/ }, ({ path }) =>
        isBundled(path) ? undefined : { path, external: true },
      );
      esbuild.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const contents = contentOf.get(relative(ROOT, path));
        return contents === undefined ? undefined : { contents, loader: 'ts' };
      });
    },
  };
}

function describe({ id, fileName: file, mutatorName, replacement, location }, source) {
  const lines = source.split('\n');
  const offsetOf = ({ line, column }) =>
    lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, column);
  const [start, end] = [offsetOf(location.start), offsetOf(location.end)];
  const code = source.slice(start, end);
  const line = location.start.line + 1;
  // It names the mutant in saved results, and survives a change elsewhere in the file.
  const occurrence = source.slice(0, start).split(code).length;
  const key = JSON.stringify([file, code, occurrence, replacement]);
  return { id, key, file, source, line, start, end, code, replacement, mutatorName };
}
