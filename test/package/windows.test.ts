import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './checkout.js';

const AS_WINDOWS = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"win32"})';
const { bin, scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** The file that an npm script runs first. */
function firstFileOf(name) {
  const [, inner, file] = /^(?:npm run -s (\S+)|node (\S+))/.exec(scripts[name]);
  return file ?? firstFileOf(inner);
}

test.each([
  ['the command', bin.howdah],
  ['npm start', firstFileOf('start')],
  ['npm test', firstFileOf('test')],
  ['npm install', firstFileOf('prepare')],
])('on native Windows, %s stops and points to WSL2', (_way, file) => {
  const args = ['--import', AS_WINDOWS, file, '--version'];
  expect(spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^.*native Windows.*WSL2: https:.*\n$/),
  });
});
