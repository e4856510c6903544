import { formatPath, jobOf, taskOf, type Configuration, type Setting } from '@howdah/contracts';
import type { TaskContext } from '@howdah/job-api';
import { formatSettings } from '@howdah/job-api/framework';
import { jobControlSettings, jobSettings, streamingSettings } from '@howdah/mr-core/keys';
import { splitWords } from './words.js';

/** Linux cannot start a program that has a variable of 128 KiB. */
const MAX_VALUE_BYTES = 100_000;

const SPELLINGS: readonly (readonly string[])[] = [
  ...[jobSettings, jobControlSettings, formatSettings, streamingSettings].flatMap((table) =>
    Object.values<Setting<unknown>>(table).map(({ keys }) => keys),
  ),
  ['mapred.job.id', 'mapreduce.job.id'],
  ['mapred.tip.id', 'mapreduce.task.id'],
  ['mapred.task.id', 'mapreduce.task.attempt.id'],
  ['mapred.task.is.map', 'mapreduce.task.ismap'],
  ['mapred.task.partition', 'mapreduce.task.partition'],
  ['mapred.input.dir', 'mapreduce.input.fileinputformat.inputdir'],
  ['mapred.output.dir', 'mapreduce.output.fileoutputformat.outputdir'],
  ['mapred.work.output.dir', 'mapreduce.task.output.dir'],
  ['map.input.file', 'mapreduce.map.input.file'],
  ['map.input.start', 'mapreduce.map.input.start'],
  ['map.input.length', 'mapreduce.map.input.length'],
];

/** A script's environment: this process's, every key of the job in each spelling, and `-cmdenv`. */
export function environmentOf(context: TaskContext, added: string): NodeJS.ProcessEnv {
  const conf = { ...context.conf, ...taskKeysOf(context) };
  const variables = Object.entries(conf)
    .filter(([, value]) => Buffer.byteLength(value) <= MAX_VALUE_BYTES)
    .flatMap(([key, value]) => {
      const keys = SPELLINGS.find((spellings) => spellings.includes(key)) ?? [key];
      return keys.map((spelling) => [spelling.replace(/[^A-Za-z0-9]/g, '_'), value]);
    });
  return { ...process.env, ...Object.fromEntries(variables), ...addedVariables(added) };
}

/** The variables of `stream.addenvironment`. */
export function addedVariables(added: string): Record<string, string> {
  const pairs = splitWords(added).map((word) => word.split('='));
  return Object.fromEntries(pairs.map(([name, ...value]) => [name, value.join('=')]));
}

function taskKeysOf({
  attempt,
  type,
  partition,
  tasks,
  output,
  split,
}: TaskContext): Configuration {
  return {
    'mapred.job.id': jobOf(attempt),
    'mapred.tip.id': taskOf(attempt),
    'mapred.task.id': attempt,
    'mapred.task.is.map': String(type === 'map'),
    'mapred.task.partition': String(partition),
    'mapred.map.tasks': String(tasks.map),
    'mapred.reduce.tasks': String(tasks.reduce),
    'mapred.output.dir': formatPath(output),
    'mapred.work.output.dir': `${formatPath(output)}/_temporary/_${attempt}`,
    ...(split && {
      'map.input.file': formatPath(split.file),
      'map.input.start': String(split.offset),
      'map.input.length': String(split.sizeBytes),
    }),
  };
}
