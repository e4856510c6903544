import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { HOWDAH, workspace } from '../support/command.js';
import { read, ROOT, SAMPLE_FILES } from './pages.js';
import { INPUTS, SCRIPTS } from './samples.js';

/**
 * The clone is built already, and `npx` would look in a cache. A script that fails half way must not
 * leave its daemons running.
 */
const PRELUDE = `set -e
shopt -s expand_aliases
howdah() { node "$HOWDAH" "$@"; }
npx() { "$@"; }
npm() { [ "$*" = install ]; }
trap '[ $? = 0 ] || for c in ~/lab ~/howdah-tutorial/cluster; do howdah cluster stop --cluster "$c" || :; done' EXIT
`;

test.each(SCRIPTS)('$name', { timeout: 300_000 }, async ({ lines, standIns = {}, prints }) => {
  const fillIn = (text) =>
    Object.entries(standIns).reduce((done, [from, to]) => done.split(from).join(to), text);
  const samples = Object.entries(SAMPLE_FILES).map(([name, code]) => [name, fillIn(code)]);
  const { cwd } = workspace({ ...INPUTS, ...Object.fromEntries(samples) });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/howdah'));

  const { username: USER } = userInfo();
  const env = {
    ...process.env,
    HOME: cwd,
    CLONE: ROOT,
    HOWDAH,
    USER,
    FORCE_COLOR: '0',
    LC_ALL: 'C',
  };
  const script = PRELUDE + fillIn(lines.join('\n'));
  const { stdout } = await promisify(execFile)('bash', ['-c', script], { cwd, env });
  for (const text of prints) expect(stdout).toContain(text);
});

/** JavaScript needs no annotations. */
const IMPLICIT_ANY = [7006, 7019, 7031];

test('every sample of code passes a strict tsc, and a wrong one does not', () => {
  const { cwd } = workspace({
    ...SAMPLE_FILES,
    'mine.mjs': "export { inproc as default } from 'howdah';",
    'wrong.mjs': "import { runJob } from 'howdah';\nawait runJob({ jobb: 'wordcount' });",
    'package.json': '{ "type": "module" }',
  });
  const files = [...Object.keys(SAMPLE_FILES), 'wrong.mjs'];
  const { options } = ts.convertCompilerOptionsFromJson(
    {
      ...ts.readConfigFile('tsconfig.base.json', read).config.compilerOptions,
      ...{ allowJs: true, checkJs: true, noEmit: true, typeRoots: ['node_modules/@types'] },
      rootDir: '/',
      baseUrl: '.',
      paths: { howdah: ['src/index.ts'], 'howdah/*': ['src/*.ts'] },
    },
    ROOT,
  );
  const program = ts.createProgram(
    files.map((file) => join(cwd, file)),
    options,
  );
  const complaints = files.flatMap((file) => {
    const source = program.getSourceFile(join(cwd, file));
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)]
      .filter(({ code }) => file.endsWith('.ts') || !IMPLICIT_ANY.includes(code))
      .map(({ messageText }) => `${file}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
  });
  expect(complaints).toEqual([expect.stringMatching(/^wrong\.mjs: .*jobb/)]);
});
