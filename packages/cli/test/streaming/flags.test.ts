import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { workspace } from '../../../../test/support/command.js';
import { readConfFile } from '../../src/streaming/conf-file.js';
import { parseFlags } from '../../src/streaming/flags.js';
import { requestOf } from '../../src/streaming/request.js';

function parse(...args) {
  const parent = new Command('streaming').exitOverride().configureOutput({ outputError() {} });
  return parseFlags(['-input', 'in', '-output', 'out', ...args], parent);
}

test('inputs are cut at commas, but not within braces or after a backslash', async () => {
  const { input } = await requestOf(parse('-input', 'a,{b,c}/d', 'e\\,f'), true);
  expect(input).toEqual(['in', 'a', '{b,c}/d', 'e,f']);
});

test('a later spelling of a key wins, and a flag over both', async () => {
  const spellings = ['-D', 'mapred.reduce.tasks=2', '-Dmapreduce.job.reduces=3'];
  const reducersIn = async (...args) =>
    Object.entries((await requestOf(parse(...args), true)).conf).filter(([key]) =>
      key.includes('reduce'),
    );
  expect(await reducersIn(...spellings)).toContainEqual(['mapreduce.job.reduces', '3']);
  expect(await reducersIn('-numReduceTasks', '4', ...spellings)).toEqual([
    ['mapred.reduce.tasks', '4'],
  ]);
});

test.each([
  [['-maper', 'cat'], /unknown option '-maper'\s+\(Did you mean -mapper/],
  [['-mapper'], /'-mapper <command>' argument missing/],
  [['-mapper', 'a', '-mapper', 'b'], /given twice/],
  [['-numReduceTasks', 'many'], /whole number/],
  [['-cmdenv', 'A'], /name=value/],
  [['-libjars', 'a.jar'], /-libjars is not supported/],
  [['-inputreader', 'StreamXmlRecord'], /-inputreader is not supported/],
  [['-io', 'typedbytes'], /lines of text/],
  [['-jt', 'master:9001'], /--cluster DIR/],
  [['-file', 'nowhere.py'], /no file nowhere.py to ship/],
  [['-D', 'stream.map.input=rawbytes'], /stream.map.input must be one of text/],
  [['-D', 'stream.num.map.output.key.field=2'], /Did you mean stream.num.map.output.key.fields/],
  [['-mapper', `awk '{print`], /quote is never closed/],
])('%j is refused', async (args, message) => {
  await expect((async () => requestOf(parse(...args), true))()).rejects.toThrow(message);
});

test.each([
  ['<configuration><property><name>a</name></configuration>', /line 1/],
  ['<html/>', /not <configuration>/],
  ['<configuration><xi:include href="b.xml"/></configuration>', /<xi:include>/],
  ['<configuration><property><value>1</value></property></configuration>', /no <name>/],
  [Buffer.from('<configuration>\xe9</configuration>', 'latin1'), /not valid UTF-8/],
])('the -conf file %s is refused', async (xml, message) => {
  await expect(readConfFile(join(workspace({ 'a.xml': xml }).cwd, 'a.xml'))).rejects.toThrow(
    message,
  );
});
