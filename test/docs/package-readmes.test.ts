import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { workspacesOf } from '../../site/build/files.js';
import { ROOT } from '../package/checkout.js';
import { workspace } from '../support/command.js';
import { readmeExamples } from './readme-examples.js';

// Every example is also run from the packed tarballs, by test/package/readmes.slow.ts.
test.each(workspacesOf(ROOT))(
  'the README of $name opens with an example that prints what it says',
  async ({ folder }) => {
    expect(readFileSync(join(ROOT, folder, 'README.md'), 'utf8')).toMatch(/^# .*\n\n```js\n/);
    const [{ code, printed }] = readmeExamples(folder);
    const { cwd } = workspace({ 'example.mjs': code });
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));

    const env = { ...process.env, FORCE_COLOR: '0' };
    const { stdout } = await promisify(execFile)(process.execPath, ['example.mjs'], { cwd, env });
    expect(printed).not.toBe('');
    expect(stdout).toBe(printed);
  },
);
