import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { course, MAPPER, REDUCER } from './support.js';

test("a tutorial's command line counts text as people save it, and leaves the scripts alone", async () => {
  const { howdah, cwd, list, read, leftovers } = course({
    'src/mapper.py': MAPPER,
    'src/reducer.py': REDUCER,
    'in/clean.txt': 'café au lait\nau revoir\n',
    'in/windows.txt': '\uFEFFcafé au lait\r\n\r\nau revoir\r\n',
    'old mac, 1.txt': 'café au lait\rau revoir',
    'empty.txt': '',
  });
  const ended = await howdah(
    ...['jar', '/usr/lib/hadoop/hadoop-streaming-3.3.6.jar', '-files', 'src/mapper.py'],
    ...['-mapper', 'mapper.py', '-file', 'src/reducer.py', '-reducer', 'src/reducer.py'],
    ...['-input', 'in/{clean,windows}.txt,empty.txt', '-input', 'old mac, 1.txt'],
    ...['-output', 'out', '-combiner', './reducer.py'],
  );
  expect(ended.code, ended.stderr).toBe(0);
  expect(list('out')).toEqual(['_SUCCESS', 'part-00000']);
  expect(read('out/part-00000')).toBe('au\t6\ncafé\t3\nlait\t3\nrevoir\t3\n');
  expect(ended.stdout).toContain('COMBINE_OUTPUT_RECORDS=12');
  expect(statSync(join(cwd, 'src/mapper.py')).mode & 0o111).toBe(0);
  expect(leftovers()).toEqual([]);
});

test('bytes that are not text pass through cat, and equal keys come in byte order', async () => {
  const lines = ['k\xe9\tb', 'k\xe8\t2', 'k\xe9\ta', 'k\xe8\t10', 'k\xe8\t\xff\0', 'bare'];
  const { stream } = course({ in: Buffer.from(lines.join('\n'), 'latin1') });
  const { text } = await stream('-mapper', 'cat', '-reducer', 'cat /dev/stdin');
  expect(text).toBe('bare\t\nk\xe8\t10\nk\xe8\t2\nk\xe8\t\xff\0\nk\xe9\ta\nk\xe9\tb\n');
});

test("scripts see the caller's files and environment, Hadoop's variables, and reporter lines work", async () => {
  const variables = `HOME GREETING my_key mapred_job_name mapreduce_job_name from_xml map_input_file
    mapreduce_map_input_file map_input_length mapred_task_partition mapreduce_task_ismap
    mapreduce_job_reduces mapred_task_id mapreduce_task_attempt_id`.split(/\s+/);
  const { stream, cwd, list } = course({
    in: 'x\n',
    'data/stop.txt': 'the\n',
    // A file of the caller's does not hide a program.
    printenv: 'data',
    'job.xml': `\uFEFF<?xml version="1.0"?>\r\n<configuration>
      <property><name> from.xml </name><value>a &amp; b</value></property>
      <property><name>mapreduce.job.name</name><value>lost</value></property></configuration>`,
    'map.sh': `cat data/stop.txt; printenv ${variables.join(' ')}; echo > scratch.tmp
      echo 'reporter:counter:Mine,Big,9007199254740993' > /dev/stderr
      printf 'reporter:status:busy\\nreporter:counter:oops\\nhello\\nreporter:counter:Mine, Big ,2' >&2`,
  });
  const { text, counters, stderr, output, parts } = await stream(
    ...['-mapper', 'map.sh', '-reducer', 'NONE', '-cmdenv', `GREETING=it's a "b"=c`],
    ...['-conf', 'job.xml', '-Dmy.key=1 2', '-jobconf', 'mapred.job.name=won'],
  );
  const file = `file:${cwd}/in`;
  const attempt = expect.stringMatching(/^attempt_\d+_0001_m_000000_0$/);
  expect(text.split('\t\n')).toEqual([
    ...['the', process.env.HOME, `it's a "b"=c`, '1 2', 'won', 'won', 'a & b', file, file],
    ...['2', '0', 'true', '0', attempt, attempt, ''],
  ]);
  expect([list(output), parts.length]).toEqual([['_SUCCESS', 'part-00000'], 1]);
  expect(Object.keys(counters.Mine)).toEqual(['Big']);
  expect(counters.Mine.Big).toBe(Number(9007199254740995n));
  expect(stderr).toMatch(/reporter:counter:oops\n\[That line was ignored.*\nhello\n/);
  expect(stderr).not.toContain('busy');
  expect(list()).not.toContain('scratch.tmp');
});

test('a script opens a side file in a sibling folder', async () => {
  const { stream, list } = course({
    in: 'the\ncat\n',
    '../data/stop.txt': 'the\n',
    'map.sh': 'echo > ../scratch.tmp; grep -vwf ../data/stop.txt',
  });
  expect((await stream('-mapper', 'map.sh')).text).toBe('cat\t\n');
  expect([list('../data'), list('..').includes('scratch.tmp')]).toEqual([['stop.txt'], false]);
});

test('the key-field classes and separators partition, sort and cut lines', async () => {
  const { stream } = course({
    in: '11.12.1.2\n11.14.2.3\n11.11.4.1\n11.12.1.1\n11.14.2.2\n11.9.0.0\n',
  });
  const lib = 'org.apache.hadoop.mapred.lib';
  const { parts } = await stream(
    ...['-D', 'stream.map.output.field.separator=.', '-D', 'stream.num.map.output.key.fields=4'],
    ...[
      '-D',
      'map.output.key.field.separator=.',
      '-D',
      'mapred.text.key.partitioner.options=-k1,1',
    ],
    ...['-D', `mapreduce.job.output.key.comparator.class=${lib}.KeyFieldBasedComparator`],
    ...['-D', 'mapreduce.partition.keycomparator.options=-k2,2nr', '-D', 'mapred.reduce.tasks=9'],
    ...[
      '-D',
      'stream.reduce.input.field.separator=!',
      '-D',
      'stream.reduce.output.field.separator=.',
    ],
    ...['-D', 'stream.num.reduce.output.key.fields=2', '-numReduceTasks', '3'],
    ...['-mapper', `${lib}.IdentityMapper`, '-reducer', 'cat'],
    ...['-partitioner', `${lib}.KeyFieldBasedPartitioner`],
  );
  // "11" hashes to 49 * 31 + 49, which leaves 2.
  const sorted = '11.14\t2.2!\n11.14\t2.3!\n11.12\t1.1!\n11.12\t1.2!\n11.11\t4.1!\n11.9\t0.0!\n';
  expect(parts).toEqual(['', '', sorted]);
});

test('a partitioner script routes each line, through a combiner', async () => {
  const numbers = Array.from({ length: 30_000 }, (_, i) => i % 7);
  const { stream } = course({
    in: numbers.map((n) => `${n}\t1\n`).join(''),
    // It answers nothing until it has read all.
    'partition.py': `import sys\nfor line in sys.stdin.readlines(): print(int(line[0]) % int(sys.argv[1]))`,
    // It prints its keys backwards.
    'sum.awk': '{ n[$1] += $2 } END { for (k = 6; k >= 0; k--) if (k in n) print k "\\t" n[k] }',
  });
  const { parts, counters } = await stream(
    ...['-mapper', 'cat', '-combiner', 'awk -f sum.awk', '-reducer', 'cat'],
    ...['-partitioner', 'python3 partition.py', '-numReduceTasks', '3'],
  );
  expect(parts).toEqual([
    '0\t4286\n3\t4286\n6\t4285\n',
    '1\t4286\n4\t4286\n',
    '2\t4286\n5\t4285\n',
  ]);
  expect(counters['Map-Reduce Framework'].REDUCE_INPUT_RECORDS).toBe(7);
});

test('aggregate writes a SequenceFile, which another job reads', async () => {
  const { stream, howdah, read } = course({
    'in/a': 'LongValueSum:n\t9007199254740993\nUniqValueCount:u\tx\nUniqValueCount:u\ty\n',
    'in/b': 'LongValueSum:n\t2\nUniqValueCount:u\tx\n',
  });
  const sequence = 'org.apache.hadoop.mapred.SequenceFile';
  const { output, text } = await stream(
    '-reducer',
    'aggregate',
    '-outputformat',
    `${sequence}OutputFormat`,
  );
  expect(text).toMatch(/^SEQ.{2}org.apache.hadoop.io.Text/s);
  await howdah(
    ...[
      'streaming',
      '-input',
      output,
      '-output',
      'text',
      '-mapper',
      'cat',
      '--transport',
      'inproc',
    ],
    ...['-inputformat', `${sequence}AsTextInputFormat`],
  );
  expect(read('text/part-00000')).toBe('n\t9007199254740995\nu\t2\n');
});

test('shipped files, folders and archives are in the working folder, also in a replay', async () => {
  const space = course({
    in: 'x\n',
    'src/main.py': `#!/usr/bin/env python3\nimport helper\nfor name in helper.NAMES: print(open(name).read())`,
    'src/helper.py': `NAMES = ['alias', 'folder/deep/b', 'z/deep/b', 'data.tgz/deep/b']`,
    'src/a#1': 'one',
    'src/folder/deep/b': 'two',
  });
  execFileSync('tar', ['-czf', 'data.tgz', '-C', 'src/folder', '.'], { cwd: space.cwd });
  execFileSync('python3', ['-m', 'zipfile', '-c', 'src/data.zip', 'src/folder/deep'], {
    cwd: space.cwd,
  });
  const flags = [
    ...['-file', 'src/main.py', 'src/helper.py', '-files', 'src/a#1#alias,src/folder'],
    ...['-archives', 'src/data.zip#z', '-cacheArchive', 'data.tgz'],
    ...['-mapper', `sh -c './main.py | tee /dev/stderr'`, '-numReduceTasks', '0'],
  ];
  expect((await space.stream(...flags)).text).toBe('one\t\ntwo\t\ntwo\t\ntwo\t\n');
  const replay = await space.attempt(...flags, '--replay', 'm_000000');
  expect(replay).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('one\ntwo\ntwo\ntwo\n'),
  });
  expect(space.leftovers()).toEqual([]);
});
