// What the cases are made of. A contender is one side of a comparison:
//   name                         for the report
//   command(output, scratch)     `{ program, args, env }`: the whole command that is timed
//   isRight(output, ours)        whether its output is right; `ours` is Howdah's, in the same round
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { hadoopCommand } from '../peer/hadoop.js';
import { partFiles } from '../peer/parts.js';
import { runTool } from '../peer/tools.js';

/** The built command. */
export const HOWDAH = fileURLToPath(new URL('../dist/howdah.js', import.meta.url));
const REDUCERS = 2;
const GNU_SORT = process.platform === 'darwin' ? 'gsort' : 'sort';
const BYTE_ORDER = { LC_ALL: 'C' };

/** Hadoop gets every core, as Howdah does, and the same block size. */
const FAIR_SETTINGS = {
  'mapreduce.job.reduces': REDUCERS,
  'fs.local.block.size': 64 * 1024 * 1024,
  'mapreduce.local.map.tasks.maximum': availableParallelism(),
  'mapreduce.local.reduce.tasks.maximum': availableParallelism(),
};

/** `howdah run` with its defaults. Its output is judged by its peers, unless `isRight` is added. */
export function howdah(job, input) {
  return {
    name: 'Howdah',
    command: (output) => ({
      program: process.execPath,
      args: [HOWDAH, 'run', job, input, output, '--reducers', String(REDUCERS)],
    }),
  };
}

/** Hadoop's local runner. Its part files must be Howdah's, byte for byte. */
export function hadoop(job, input) {
  return {
    name: 'Hadoop',
    command: (output, scratch) =>
      hadoopCommand([{ args: [job, input, output], conf: FAIR_SETTINGS }], scratch),
    isRight: async (output, ours) =>
      isDeepStrictEqual(await partDigests(output), await partDigests(ours)),
  };
}

/** GNU sort. Its one file must be the merge of Howdah's part files. */
export function gnuSort(input) {
  runTool(GNU_SORT, ['--version'], 'It is part of GNU coreutils.');
  const files = readdirSync(input).map((name) => join(input, name));
  return {
    name: 'GNU sort',
    command: (output) => ({ program: GNU_SORT, args: ['-o', output, ...files], env: BYTE_ORDER }),
    async isRight(output, ours) {
      const { stdout: merged } = spawn(GNU_SORT, ['--merge', ...partFiles(ours)], {
        env: { ...process.env, ...BYTE_ORDER },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      return (await digest(merged)) === (await digest(createReadStream(output)));
    },
  };
}

function partDigests(folder) {
  return Promise.all(
    partFiles(folder).map(async (path) => [basename(path), await digest(createReadStream(path))]),
  );
}

/** The SHA-256 of a stream. */
export async function digest(stream) {
  const hash = createHash('sha256');
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest('hex');
}
