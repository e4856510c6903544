import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const HOWDAH = fileURLToPath(new URL('../../dist/howdah.js', import.meta.url));

/** A folder that holds `files`, in which to run the built command. It has a TMPDIR of its own. */
export function workspace(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'howdah-test-')));
  const [cwd, temporary] = [join(root, 'my work 100%'), join(root, 'tmp')];
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  mkdirSync(cwd);
  mkdirSync(temporary);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }

  function start(...args) {
    const child = spawn(process.execPath, [HOWDAH, ...args], {
      cwd,
      env: { ...process.env, TMPDIR: temporary },
    });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
    onTestFinished(() => child.kill('SIGKILL'));
    return {
      child,
      ended: once(child, 'close').then(([code]) => ({ code, ...printed })),
      /** Resolves to the match once stderr shows `pattern`. */
      async sees(pattern) {
        while (!pattern.test(printed.stderr)) await once(child.stderr, 'data');
        return pattern.exec(printed.stderr);
      },
    };
  }

  return {
    cwd,
    start,
    howdah: (...args) => start(...args).ended,
    list: (folder = '') => readdirSync(join(cwd, folder)).sort(),
    read: (path, encoding = 'utf8') => readFileSync(join(cwd, path), encoding),
    leftovers: () => readdirSync(temporary),
  };
}

/**
 * Whether a process is running. One that has ended but that nobody has reaped is not. A killed one
 * shows as a zombie while its other threads (`l`) still hold its ports and locks.
 */
export function isAlive(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*([^Z\s]|Z\S*l)/.test(stdout);
}
