import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { isAlive, workspace } from '../../../test/support/command.js';
import { resolveProgram } from '../src/scripts/program.js';
import { ScriptProcess } from '../src/scripts/script-process.js';
import { StderrReader } from '../src/scripts/stderr.js';
import { joinWords, splitWords } from '../src/scripts/words.js';

test('a command is cut at spaces and quotes, and nothing else in it is special', () => {
  expect(splitWords(` tr  -d' ' "it's" \\n '' $HOME|x`)).toEqual([
    'tr',
    '-d ',
    "it's",
    '\\n',
    '',
    '$HOME|x',
  ]);
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\\n`) });
  fc.assert(
    fc.property(
      fc.array(word),
      (words) => void expect(splitWords(joinWords(words))).toEqual(words),
    ),
  );
});

test.each([
  ['absent.py', '', /no program or script absent.py, here or on the PATH. Ship it/],
  ['python a.py', '', /no program or script python.*There is .*python3/],
  ['python3 absent.py', '', /no script absent.py. Ship it/],
  ['a.py', '#!/usr/bin/env python\n', /names the interpreter python, .*There is .*python3/],
  ['a.py', '#!/nowhere/perl\n', /names the interpreter \/nowhere\/perl, which is not installed/],
  ['a.py', '#!/usr/bin/env python3\rimport sys\r', /end in CR alone/],
  ['a.py', 'import sys\n', /does not start with a #! line/],
])('%s with %j cannot start', (command, script, message) => {
  const { cwd } = workspace({ 'a.py': script });
  mkdirSync(join(cwd, 'bin'));
  symlinkSync('/bin/sh', join(cwd, 'bin/python3'));
  chmodSync(join(cwd, 'a.py'), 0o755);
  const place = { locate: (name) => resolve(cwd, name), path: 'bin', remedy: 'Ship it.' };
  expect(() => resolveProgram(splitWords(command), place)).toThrow(message);
});

function listener() {
  const heard = { log: '', counted: 0n, statuses: [] };
  const reader = new StderrReader('reporter:', {
    counter: () => ({ increment: (by) => (heard.counted += by) }),
    setStatus: (status) => heard.statuses.push(status),
    log: (text) => (heard.log += text),
    progress() {},
  });
  return { heard, reader };
}

test('reporter lines are found wherever stderr is cut', async () => {
  const text =
    'a\nreporter:counter:g,n,9007199254740993\r\nx reporter:status:no\nreporter:status:a, b';
  for (let cut = 0; cut <= text.length; cut++) {
    const { heard, reader } = listener();
    await reader.read([text.slice(0, cut), text.slice(cut)]);
    expect(heard).toEqual({
      log: 'a\nx reporter:status:no\n',
      counted: 9007199254740993n,
      statuses: ['a, b'],
    });
  }
});

test('stderr ends at its mark, wherever that is cut, even after a long line', async () => {
  const long = 'x'.repeat(9000);
  for (let cut = 0; cut <= 4; cut++) {
    const { heard, reader } = listener();
    await reader.read([long + 'END\n'.slice(0, cut), `${'END\n'.slice(cut)}late\n`], 'END');
    expect(heard.log).toBe(`${long}\n`);
  }
});

/** Runs a shell's code to its end. What it leaves running is waited for for `waitMs`. */
async function runShell(code, input = [], waitMs = 60_000) {
  const { heard, reader } = listener();
  const launch = { argv: ['bash', '-c', code], cwd: '/', env: process.env, failsOnExitCode: true };
  const script = new ScriptProcess(launch, reader, () => waitMs);
  let printed = '';
  const pieces = input.map((text) => ({ bytes: Buffer.from(text) }));
  for await (const chunk of script.output(pieces, new AbortController().signal)) printed += chunk;
  const pid = /pid (\d+)/.exec(heard.log)?.[1];
  if (pid) await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 20_000);
  return { printed, exitCode: script.exitCode, holders: script.commandsHoldingOutput, ...heard };
}

const AFTER_EXIT = 'while kill -0 $$ 2>/dev/null; do :; done';

test.each([
  'sleep 600 &',
  'sleep 600 <&0 &',
  'nohup sleep 600 &',
  'sleep 600 | cat &',
  'tail -f /dev/null &',
  'set -m; sleep 600 &',
  '(sleep 600; :) >/dev/null &',
])('a script that leaves `%s` ends with its output, and that is killed', async (background) => {
  const ended = await runShell(`${background} echo "pid $!" >&2; head -n 1`, [
    'a\n',
    'b\n'.repeat(1e6),
  ]);
  expect(ended).toMatchObject({ printed: 'a\n', exitCode: 0, holders: undefined });
});

test('what is in the background gets all the input, and all that it prints is kept', async () => {
  const input = Array(100).fill('a\n'.repeat(10_000));
  for (const code of [`(${AFTER_EXIT}; wc -l) <&0 &`, 'tee >(wc -l >&5) 5>&1 >/dev/null']) {
    const { printed } = await runShell(`exec 5>&1; sleep 600 & ${code}`, input);
    expect(printed.trim(), code).toBe('1000000');
  }
  const counting = `(${AFTER_EXIT}; seq 500000; echo reporter:counter:g,n,7 >&2) >/dev/null &`;
  expect((await runShell(counting)).counted).toBe(7n);
});

test('output that a background process might still add to is a failure', async () => {
  const ended = await runShell('(sleep 600; echo late) & echo "pid $!" >&2', [], 300);
  expect(ended).toMatchObject({ exitCode: undefined, holders: [expect.stringContaining('late')] });
  const failed = await runShell('(sleep 600; echo late) & echo "pid $!" >&2; exit 3');
  expect(failed).toMatchObject({ exitCode: 3, holders: undefined });
});

function start(argv, input) {
  const launch = { argv, cwd: '/', env: process.env, failsOnExitCode: true };
  return new ScriptProcess(launch, listener().reader).output(input, new AbortController().signal);
}

test('input is taken no faster than output is', async () => {
  const bytes = new Uint8Array(64 * 1024);
  let fedBytes = 0;
  function* endless() {
    for (; ; fedBytes += bytes.length) yield { bytes };
  }
  let readBytes = 0;
  for await (const chunk of start(['/bin/cat'], endless())) {
    readBytes += chunk.length;
    expect(fedBytes - readBytes).toBeLessThan(8e6);
    await new Promise(setImmediate);
    if (readBytes > 50e6) break;
  }
});

test('input that cannot be read is a failure, never an early end', async () => {
  function* broken() {
    yield { bytes: Buffer.from('a\n') };
    throw new Error('The disk has gone.');
  }
  const output = start(['/bin/cat'], broken());
  const drain = async () => {
    while (!(await output.next()).done);
  };
  await expect(drain()).rejects.toThrow('The disk has gone.');
});
