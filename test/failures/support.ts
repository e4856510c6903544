import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cat, eventually } from '../support/cluster.js';

/** A word count in which the task named by `hold.task` notes its process, and waits for a gate to open. */
const HELD_JOB = `
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

async function hold({ attempt, conf }) {
  console.log('hello from', attempt);
  const folder = conf['hold.folder'];
  if (!folder || !attempt.includes(conf['hold.task'])) return;
  writeFileSync(folder + '/' + attempt, JSON.stringify({ attempt, pid: process.pid }));
  renameSync(folder + '/' + attempt, folder + '/held');
  while (!existsSync(folder + '/gate')) await sleep(20);
}

export default {
  setupMap: hold,
  setupReduce: hold,
  *map(_offset, line) {
    for (const word of line.split(' ')) yield [word, 1];
  },
  *reduce(word, ones) {
    yield [word, [...ones].length];
  },
};
`;

/** Six maps' worth of text. */
export const TEXT = Array.from(
  { length: 600 },
  (_, i) => `w${i % 7} x${i % 50}`.padEnd(9, 'y') + '\n',
).join('');

/** Starts `howdah run` on the file `in`. With a `task`, such as `m_000005`, that one waits for `release()`. */
export function startJob(cluster, output, task?, ...options) {
  const folder = join(cluster.cwd, output);
  mkdirSync(folder);
  writeFileSync(join(folder, 'job.mjs'), HELD_JOB);
  const hold = task ? ['-D', `hold.folder=${folder}`, '-D', `hold.task=${task}`] : [];
  const shape = ['--reducers', '2', '-D', 'mapred.max.split.size=1000'];
  const held = join(folder, 'held');
  return {
    ended: cluster.howdah(
      'run',
      join(folder, 'job.mjs'),
      'in',
      output,
      ...shape,
      ...hold,
      ...options,
    ),
    /** Resolves to the waiting attempt, its job and its pid, once there is one other than `earlier`. */
    held: (earlier?) =>
      eventually(() => {
        const { attempt, pid } = existsSync(held) && JSON.parse(readFileSync(held, 'utf8'));
        const job = attempt?.replace(/^attempt(_\d+_\d+).*/, 'job$1');
        return attempt && attempt !== earlier && { attempt, job, pid };
      }),
    release: () => writeFileSync(join(folder, 'gate'), ''),
  };
}

/** Each file of a folder in the user's home, as text. */
export async function readOutput(hdfs, output) {
  const entries = await hdfs.list(`${hdfs.home}/${output}`);
  const read = async ({ path }) => [path.split('/').at(-1), await cat(hdfs, path)];
  return Object.fromEntries(await Promise.all(entries.map(read)));
}
