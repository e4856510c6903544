// What the cases are made of. A contender is one side of a comparison:
//   name                         for the report
//   command(output, scratch)     `{ program, args, env }`: the whole command that is timed
//   isRight(output, ours)        whether its output is right; `ours` is Howdah's, in the same round
//   cpuSeconds(output)           if present, its own account of the CPU time that counts
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defines, hadoopCommand, streamingCommand } from '../peer/hadoop.js';
import { classPath } from '../peer/install.js';
import { partFiles } from '../peer/parts.js';
import { runTool } from '../peer/tools.js';
import { digest, hasSameParts } from './outputs.js';

/** The built command. */
export const HOWDAH = fileURLToPath(new URL('../dist/howdah.js', import.meta.url));
const BARE_LOOP = fileURLToPath(new URL('bare-loop.js', import.meta.url));
const REDUCERS = 2;
const GNU_SORT = process.platform === 'darwin' ? 'gsort' : 'sort';
const BYTE_ORDER = { LC_ALL: 'C' };
/** Python reads the same text on both sides, whatever the locale. */
const PYTHON = { PYTHONUTF8: '1', PYTHONUNBUFFERED: '' };

/** Hadoop gets every core, as Howdah does, and the same block size. */
const FAIR_SETTINGS = {
  'mapreduce.job.reduces': REDUCERS,
  'fs.local.block.size': 64 * 1024 * 1024,
  'mapreduce.local.map.tasks.maximum': availableParallelism(),
  'mapreduce.local.reduce.tasks.maximum': availableParallelism(),
};

/** The path of a file in jobs/. */
export function jobFile(name) {
  return fileURLToPath(new URL(`jobs/${name}`, import.meta.url));
}

/** `howdah run` with its defaults. Its output is judged by its peers, unless `isRight` is added. */
export function howdah(job, input) {
  return {
    name: 'Howdah',
    command: (output) => ({
      program: process.execPath,
      args: [HOWDAH, 'run', job, ...[input].flat(), output, '--reducers', String(REDUCERS)],
    }),
  };
}

/** The Java program of {@link hadoop}, with the same settings, on Howdah's temporary cluster. */
export function howdahJava(job, input) {
  const env = { HADOOP_CLASSPATH: classPath() };
  // The first use compiles Howdah's Java side, which is not part of a job's time.
  execFileSync(process.execPath, [HOWDAH, 'java', 'Peer'], { env: { ...process.env, ...env } });
  return {
    name: 'Howdah',
    command: (output) => ({
      program: process.execPath,
      args: [HOWDAH, 'java', 'Peer', ...defines(FAIR_SETTINGS), job, input, output, ';'],
      env,
    }),
  };
}

/** Hadoop's local runner. Its part files must be Howdah's, byte for byte. */
export function hadoop(job, input, conf = {}) {
  return hadoopRounds(1, job, input, conf);
}

/** The same, `rounds` times in one JVM. Each round reads the output of the one before it. */
export function hadoopRounds(rounds, job, input, conf = {}) {
  return {
    name: 'Hadoop',
    command(output, scratch) {
      const between = Array.from({ length: rounds - 1 }, (_, i) => join(scratch, `round-${i}`));
      const paths = [input, ...between, output];
      const jobs = paths.slice(1).map((to, round) => ({
        args: [job, paths[round], to].flat(),
        conf: { ...FAIR_SETTINGS, ...conf },
      }));
      return hadoopCommand(jobs, scratch);
    },
    isRight: hasSameParts,
  };
}

/** A job's own functions, with no framework around them. */
export function bareLoop(job, input) {
  return {
    name: 'Bare loop',
    command: (output) => ({ program: process.execPath, args: [BARE_LOOP, job, input, output] }),
    cpuSeconds: (output) => Number(readFileSync(join(output, 'cpu-seconds'), 'utf8')),
  };
}

/** `howdah streaming` with its defaults, on two Python scripts. */
export function howdahStreaming(mapper, reducer, input) {
  return {
    name: 'Howdah',
    command: (output) => ({
      program: process.execPath,
      args: [HOWDAH, 'streaming', ...streamingFlags(mapper, reducer, input, output)],
      env: PYTHON,
    }),
  };
}

/** The Streaming in `jar`, on Hadoop's local runner. Its part files must be Howdah's, byte for byte. */
export function hadoopStreaming(jar, mapper, reducer, input) {
  return {
    name: 'Hadoop',
    command(output, scratch) {
      const job = { args: streamingFlags(mapper, reducer, input, output), conf: FAIR_SETTINGS };
      const command = streamingCommand(jar, job, scratch);
      return { ...command, env: { ...command.env, ...PYTHON } };
    },
    isRight: hasSameParts,
  };
}

/** The same scripts, with GNU sort between them. Its lines must be Howdah's, in any order. */
export function shellPipe(mapper, reducer, input) {
  runTool('python3', ['--version'], 'The scripts are in Python.');
  const pipe = `cat "$1"/* | python3 "$2" | ${gnuSortProgram()} | python3 "$3" > "$4"`;
  return {
    name: 'Shell pipe',
    command: (output) => ({
      program: 'sh',
      args: ['-c', pipe, 'sh', input, mapper, reducer, output],
      env: { ...PYTHON, ...BYTE_ORDER },
    }),
    isRight: async (output, ours) =>
      (await sortedDigest([output])) === (await sortedDigest(partFiles(ours))),
  };
}

/** GNU sort. Its one file must be the merge of Howdah's part files. */
export function gnuSort(input) {
  const program = gnuSortProgram();
  return {
    name: 'GNU sort',
    command: (output) => ({ program, args: ['-o', output, ...filesIn(input)], env: BYTE_ORDER }),
    isRight: async (output, ours) =>
      (await mergedDigest(ours)) === (await digest(createReadStream(output))),
  };
}

/** Howdah's `sort`, where there is no peer to judge it. GNU sort runs once, outside the timing. */
export function checkedSort(input) {
  let expected;
  return {
    ...howdah('sort', input),
    isRight: async (output) =>
      (await mergedDigest(output)) === (expected ??= await sortedDigest(filesIn(input))),
  };
}

function streamingFlags(mapper, reducer, input, output) {
  const scripts = ['-mapper', `python3 "${mapper}"`, '-reducer', `python3 "${reducer}"`];
  return [...scripts, '-numReduceTasks', String(REDUCERS), '-input', input, '-output', output];
}

function gnuSortProgram() {
  runTool(GNU_SORT, ['--version'], 'It is part of GNU coreutils.');
  return GNU_SORT;
}

function filesIn(folder) {
  return readdirSync(folder).map((name) => join(folder, name));
}

function mergedDigest(output) {
  return sortedDigest(['--merge', ...partFiles(output)]);
}

/** The digest of what GNU sort prints. */
async function sortedDigest(args) {
  const sort = spawn(gnuSortProgram(), args, {
    env: { ...process.env, ...BYTE_ORDER },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [sum, [exitCode]] = await Promise.all([digest(sort.stdout), once(sort, 'exit')]);
  if (exitCode !== 0) throw new Error(`${GNU_SORT} failed while an output was being checked.`);
  return sum;
}
