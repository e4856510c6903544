import * as fsShell from '@howdah/fs-shell';
import { fsck, type FsckEntry } from '@howdah/hdfs-core';
import { localTime } from '../formats.js';
import type { Session, Tool } from '../session.js';
import { isHelp, usageError, parseWords, usageOf, type VerbArguments } from '../verbs.js';
import { blockLines, fileLine, problemLines, summaryLines } from './fsck-layout.js';

const DOTS_PER_LINE = 100;
const SYNTAX = {
  flags: '-files -blocks -locations -racks -openforwrite -move -delete',
  takes: '[path]',
};
const HELP = [
  `Usage: howdah ${usageOf('fsck', SYNTAX)} [--cluster <dir>]`,
  '',
  '  -files          list every file',
  '  -blocks         and its blocks',
  '  -locations      and the DataNodes of each',
  '  -racks          and their racks',
  '  -openforwrite   check files that are being written too',
  '  -move           save the good blocks of each corrupt file in /lost+found, and delete it',
  '  -delete         delete each corrupt file',
  '',
  'It exits with 0 if the path is healthy, and with 1 if a block is missing or all its replicas are corrupt.',
];

/** `howdah fsck`. */
export const fsckTool: Tool = {
  name: 'fsck',
  run: (session, words) =>
    isHelp(words[0])
      ? session.out.print(...HELP)
      : check(session, parseWords('fsck', SYNTAX, words)),
};

async function check(session: Session, { has, operands }: VerbArguments): Promise<void> {
  const { out, context } = session;
  const repair = has('-move') ? 'move' : has('-delete') ? 'delete' : undefined;
  if (repair && operands.length === 0)
    throw usageError(`With -${repair}, name the path: / for all.`);
  const place = await session.place(operands[0] ?? '/');
  const { path } = place;
  const hdfs = fsShell.asHdfs(place);
  const startMs = context.clock.now();
  await hdfs.status(path);
  await out.print(`FSCK started by ${hdfs.user} for path ${path} at ${localTime(startMs)}`);

  const detail = has('-racks') ? 'racks' : has('-locations') ? 'locations' : undefined;
  const showsBlocks = has('-blocks') || detail !== undefined;
  let dots = 0;
  async function endDots(): Promise<void> {
    if (dots > 0) await out.print('');
    dots = 0;
  }
  async function printDot(entry: FsckEntry): Promise<void> {
    if (entry.type === 'directory') return;
    await out.write('.');
    const problems = problemLines(entry);
    if (++dots === DOTS_PER_LINE || problems.length > 0) await endDots();
    for (const problem of problems) await out.print(`${entry.path}: ${problem}`);
  }
  async function printFile(entry: FsckEntry): Promise<void> {
    if (entry.type === 'directory') return out.print(`${entry.path} <dir>`);
    const [firstProblem = ' OK', ...more] = problemLines(entry);
    const blocks = showsBlocks ? [...blockLines(entry, detail), ''] : [];
    for (const line of [`${fileLine(entry)}${firstProblem}`, ...more, ...blocks])
      await out.print(line);
  }

  const onEntry = showsBlocks || has('-files') ? printFile : printDot;
  const summary = await fsck(hdfs, path, { openForWrite: has('-openforwrite'), repair, onEntry });
  await endDots();
  const endMs = context.clock.now();
  await out.print(
    ...summaryLines(summary),
    `FSCK ended at ${localTime(endMs)} in ${Math.round(endMs - startMs)} milliseconds`,
    '',
    '',
    `The filesystem under path '${path}' is ${summary.isHealthy ? 'HEALTHY' : 'CORRUPT'}`,
  );
  if (!summary.isHealthy) session.exitCode = 1;
}
