import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { workspace } from '../support/command.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

test.each(readdirSync(join(root, 'packages')))(
  'the README of %s opens with an example that prints what it says',
  async (name) => {
    const readme = readFileSync(join(root, 'packages', name, 'README.md'), 'utf8');
    const [, example] = /^# .*\n\n```js\n([^]*?)```/.exec(readme);
    const promised = [...example.matchAll(/console\.log\(.*; \/\/ (.*\n)/g)].map(
      ([, line]) => line,
    );
    const { cwd } = workspace({ 'example.mjs': example });
    symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'));

    const env = { ...process.env, FORCE_COLOR: '0' };
    const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], { cwd, env });
    expect(promised).not.toEqual([]);
    expect(stdout).toBe(promised.join(''));
  },
);
