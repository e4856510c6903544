import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';
import { resolveParentPaths, mirrorCaller } from '../src/scripts/caller-files.js';
import { useLfCopies } from '../src/scripts/line-ends.js';
import { resolveProgram } from '../src/scripts/program.js';
import { splitWords } from '../src/scripts/words.js';

const SCRIPTS = {
  'lab/map.py': '#!/usr/bin/env python3\nfrom words import OK\nprint(OK)\n',
  'lab/words.py': 'OK = "ok"\n',
  'lab/map.sh': '#!/bin/sh\nif true; then\n  echo ok\nfi\n',
  'lab/bare.sh': 'echo ok\n',
  'lab/map.pl': '#!/usr/bin/env perl\nprint "ok\n";\n',
  'lab/map.awk': '#!/usr/bin/awk -f\nBEGIN { print \\\n"ok" }\n',
  'lab/map.sed': 's/a/ok/\n',
  'lab/map.js': '#!/usr/bin/env node\nconsole.log("ok");\n',
  'lab/src/outer.sh': '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\necho "$(./map.sh)$SUFFIX"\n',
  'lab/src/lib.sh': 'SUFFIX=\n',
  'shared/up.sh': '#!/bin/sh\n. "${0%/*}/lib.sh"\necho $OK\n',
  'shared/lib.sh': 'OK=ok\n',
};

/** Runs `command` as a task does that was started from `lab`. No file of the user's may change. */
function run(command, files, mode = 0o644) {
  const { cwd: top, read } = workspace(files);
  for (const name of Object.keys(files)) chmodSync(join(top, name), mode);
  const [caller, work] = [join(top, 'lab'), join(workspace().cwd, 'work')];
  mkdirSync(work);
  const cwd = mirrorCaller(caller, work);
  const place = { locate: (name) => resolve(cwd, name), path: process.env.PATH, remedy: '' };
  const words = resolveParentPaths(splitWords(command), caller);
  const found = resolveProgram(words, place);
  const [program, ...args] = useLfCopies(found, found.at(-words.length), place, work);
  const { stdout, stderr } = spawnSync(program, args, { cwd, input: 'a\n', encoding: 'utf8' });
  for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
  return stdout + stderr;
}

describe.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n'), 0o755],
  ['CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, 0o644],
])('with %s', (_, save, mode) => {
  const saved = Object.entries(SCRIPTS).map(([name, text]) => [name, save(text)]);
  test.each([
    ...['map.py', './map.py', 'python3 map.py', `sh -c './map.py | cat'`],
    ...['map.sh', 'bash map.sh', 'bash -e -o pipefail map.sh', 'env A=b sh map.sh', 'bare.sh'],
    ...['map.pl', 'perl -w map.pl', 'map.awk', 'awk -f map.awk', 'sed -f map.sed'],
    ...['map.js', 'node map.js', 'src/outer.sh', '../shared/up.sh'],
  ])('%s runs', (command) => {
    expect(run(command, Object.fromEntries(saved), mode)).toBe('ok\n');
  });
});

test.each([
  'cat data.sh',
  'awk 1 data.sh',
  'perl -pe 1 data.sh',
  `sh -c 'cat <./data.sh'`,
  `sh -c 'cat $0' data.sh`,
  'bash show.sh ./data.sh',
])('%s gets its data as it is, even if that looks like a script', (command) => {
  const data = '#!/bin/sh\r\na\r\n';
  const files = { 'lab/data.sh': data, 'lab/show.sh': '# ./data.sh\r\ncat "$1"\r\n' };
  expect(run(command, files)).toBe(data);
});

test('a CR that a script with LF line ends has on purpose stays', () => {
  const files = { 'lab/map.sh': '#!/bin/sh\ncat <<END\na\r\nEND\n' };
  expect(run('map.sh', files)).toBe('a\r\n');
});
