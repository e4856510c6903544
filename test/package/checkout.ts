import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A new user's environment: `npm run` has added its own settings and this checkout's tools. */
const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_(local_)?prefix$|INIT_CWD$|NODE_ENV$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(delimiter),
};

/** A folder that is removed after the calling file's tests. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'howdah-package-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Copies what a clone would hold if the working tree were committed. */
export function copyCheckout(target) {
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const names = execFileSync('git', args, { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const name of names.filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, name), join(target, name));
  }
}

/** Runs commands in `cwd` as a user would. `run` expects success, and `attempt` does not. */
export function terminal(cwd, env = {}) {
  const options = { cwd, env: { ...USER_ENV, ...env }, encoding: 'utf8', timeout: 280_000 };
  const attempt = (program, ...args) => spawnSync(program, args, options);
  function run(...command) {
    const { error, status, stdout, stderr } = attempt(...command);
    expect(status, `${command.join(' ')}\n${error ?? ''}${stdout}${stderr}`).toBe(0);
    return { stdout, stderr };
  }
  return { attempt, run };
}
