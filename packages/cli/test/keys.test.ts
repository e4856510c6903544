import { expect, test } from 'vitest';
import { workspace } from '../../../test/support/command.js';

const defines = (conf) => Object.entries(conf).flatMap((pair) => ['-D', pair.join('=')]);

/** Each side tells of its process: the limit on its heap, and some of its variables. */
const PROBE = `const facts = () => [process.execArgv.at(-1).split('=')[1], process.env.A, process.env.B].join();
export default {
  map: () => [['map', facts()]],
  *reduce(key, values) { yield [key, [...values].join()]; yield ['reduce', facts()]; },
};`;

test.each([
  [
    {
      'mapred.child.java.opts': '-Xmx100m',
      'mapreduce.map.java.opts': '-server -Xmx300m',
      'mapred.child.env': 'A=child,B=$A-${A}',
      'mapreduce.reduce.env': 'A=reduce',
    },
    'map\t300,child,child-child\nreduce\t100,reduce,\n',
  ],
  [
    // One process runs both tasks.
    { 'mapred.map.child.env': 'A=map', 'mapreduce.reduce.env.B': 'x,y' },
    'map\t200,map,\nreduce\t200,,x,y\n',
  ],
  [
    { 'mapred.reduce.child.java.opts': '-Xmx150m', 'mapreduce.map.memory.mb': '500' },
    'map\t400,,\nreduce\t150,,\n',
  ],
])('each type of task has its heap and its variables with %j', async (conf, expected) => {
  const { howdah, read } = workspace({ in: 'x\n', 'probe.mjs': PROBE });
  const { code, stderr } = await howdah('run', 'probe.mjs', 'in', 'out', ...defines(conf));
  expect(code, stderr).toBe(0);
  expect(read('out/part-r-00000')).toBe(expected);
});

test('a replayed task has its variables too', async () => {
  const job = 'export default { map() { console.error(`A is ${process.env.A}`); return []; } };';
  const { howdah } = workspace({ in: 'x\n', 'job.mjs': job });
  const args = ['job.mjs', 'in', 'out', '-D', 'mapreduce.map.env=A=1', '--replay', 'm_000000'];
  expect((await howdah('run', ...args)).stderr).toContain('A is 1');
});

test("Streaming takes its parts and its files from Hadoop's keys, beside harmless ones", async () => {
  const { howdah, read } = workspace({ in: 'a\n', more: 'b\n', 'side.txt': 'c\n' });
  const conf = {
    'mapred.reducer.class': 'org.apache.hadoop.mapred.lib.LongSumReducer',
    'mapred.output.key.comparator.class': 'org.apache.hadoop.io.Text$Comparator',
    'mapreduce.input.fileinputformat.inputdir': 'more',
    'mapreduce.job.cache.files': 'side.txt#cached',
    'mapreduce.map.env': 'WEIGHT=5',
    'mapreduce.job.tags': 'week1',
    'topology.script.file.name': '/etc/hadoop/racks.sh',
    'fs.defaultFS': 'file:///',
  };
  const mapper = `awk '{ print $0 "\\t" ENVIRON["WEIGHT"] }' - cached`;
  const flags = ['-input', 'in', '-output', 'out', '-mapper', mapper];
  const { code, stderr } = await howdah('streaming', ...defines(conf), ...flags);
  expect(code, stderr).toBe(0);
  expect(read('out/part-00000')).toBe('a\t5\nb\t5\nc\t10\n');
});

test('inputs with unusual names are read once', async () => {
  const { howdah, read } = workspace({ ' a{': 'a\n', 'b,c ': 'b\n' });
  const flags = ['-input', ' a{', '-input', 'b,c ', '-output', 'out'];
  expect((await howdah('streaming', ...flags)).code).toBe(0);
  expect(read('out/part-00000')).toBe('a\t\nb\t\n');
});

const STREAMING = ['streaming', '-input', 'in', '-output', 'out'];

test.each([
  [['run', 'wordcount', 'in', 'out'], 'mapred.partitioner.class=com.example.ByYear'],
  [['run', 'wordcount', 'in', 'out'], 'stream.num.map.output.key.fields=2'],
  [STREAMING, 'mapred.mapoutput.key.class=org.apache.hadoop.io.IntWritable'],
  [STREAMING, 'mapred.output.value.groupfn.class=KeyFieldBasedComparator'],
  [STREAMING, 'fs.defaultFS=hdfs://localhost:9000'],
  [['check', 'wordcount', 'in'], 'io.skip.checksum.errors=true'],
  [['fs', '-ls', 'file:in'], 'dfs.umask=63'],
  [['cluster', 'start', '--cluster', 'lab'], 'hadoop.security.authentication=kerberos'],
  [['datanode', '--cluster', 'lab'], 'dfs.encrypt.data.transfer=true'],
])('%j refuses %s, and leaves nothing behind', async (args, definition) => {
  const { howdah, list } = workspace({ in: 'a\n' });
  const { code, stderr } = await howdah(...args, '-D', definition);
  expect(code).not.toBe(0);
  expect(stderr).toContain(`Cannot honour ${definition}.`);
  expect(list()).toEqual(['in']);
});

test('-fs local with --cluster is refused', async () => {
  const { howdah } = workspace({ in: 'a\n' });
  const { code, stderr } = await howdah(...STREAMING, '-fs', 'local', '--cluster', 'lab');
  expect([code, stderr]).toEqual([1, expect.stringContaining('Keep one')]);
});
