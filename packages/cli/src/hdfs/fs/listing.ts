import * as fsShell from '@howdah/fs-shell';
import { percentOf, shortSize } from '../formats.js';
import type { Session } from '../session.js';
import { usageError, type VerbArguments, type Verbs } from '../verbs.js';
import {
  countColumns,
  isStatFormat,
  listingLines,
  quotaColumns,
  shownPath,
  statLines,
  type SizeFormat,
} from './layouts.js';
import { eachMatch, matchesOf } from './matches.js';

const TESTS: Readonly<Record<string, (entry: fsShell.Entry) => boolean>> = {
  '-e': () => true,
  '-d': ({ type }) => type === 'directory',
  '-f': ({ type, problem }) => type === 'file' && !problem,
  '-z': ({ sizeBytes }) => sizeBytes === 0,
  '-s': ({ sizeBytes }) => sizeBytes > 0,
};

/** The verbs that describe files. */
export const listingVerbs: Verbs = {
  '-ls': {
    flags: '-R -d -h -C',
    takes: '[path]...',
    does: 'list; -R whole trees, -d a directory itself, -h short sizes, -C paths alone',
    run: (session, given) => list(session, given, given.has('-R')),
  },
  '-lsr': {
    flags: '-h -C',
    takes: '[path]...',
    does: 'the same as -ls -R',
    run: (session, given) => list(session, given, true),
  },
  '-du': {
    flags: '-s -h',
    takes: '[path]...',
    does: 'show the size of each entry, not counting replicas; -s of each path as a whole',
    run: diskUsage,
  },
  '-dus': {
    flags: '-h',
    takes: '[path]...',
    does: 'show each path, and then its size as a whole',
    run: (session, given) =>
      eachMatch(session, pathsOf(given), async (entry) =>
        session.out.print(`${fsShell.uriOf(entry)}\t${sizeFormat(given)(await sizeOf(entry))}`),
      ),
  },
  '-count': {
    flags: '-q -h',
    takes: '[path]...',
    does: 'count directories, files and bytes; -q first the two quotas, each with what is left',
    run: (session, given) =>
      eachMatch(session, pathsOf(given), async (entry) => {
        const summary = await entry.volume.contentSummary(entry.path);
        const quotas = given.has('-q') ? quotaColumns(summary, sizeFormat(given)) : [];
        const counts = countColumns(summary, sizeFormat(given));
        await session.out.print([...quotas, ...counts, fsShell.uriOf(entry)].join(' '));
      }),
  },
  '-df': {
    flags: '-h',
    takes: '[path]...',
    does: 'show the free space in a file system',
    run: diskFree,
  },
  '-stat': {
    takes: '[format] <path>...',
    does: 'show %n name, %b bytes, %F type, %r replicas, %o block size, %y %Y time, %u %g owners, %a %A mode',
    run(session, { operands }) {
      const hasFormat = operands.length > 1 && isStatFormat(operands[0]!);
      const [format, ...paths] = hasFormat ? operands : ['%y', ...operands];
      return eachMatch(session, paths, (entry) => session.out.print(...statLines(format!, entry)));
    },
  },
  '-test': {
    flags: Object.keys(TESTS).join(' '),
    takes: '<path>',
    does: 'exit with 0 if it exists, is a directory, is a file, is empty or has bytes; else with 1',
    run: test,
  },
};

function pathsOf({ operands }: VerbArguments, fallback = '.'): readonly string[] {
  return operands.length > 0 ? operands : [fallback];
}

function sizeFormat({ has }: VerbArguments): SizeFormat {
  return has('-h') ? shortSize : String;
}

async function sizeOf({ volume, path, type, sizeBytes }: fsShell.Entry): Promise<number> {
  return type === 'file' ? sizeBytes : (await volume.contentSummary(path)).sizeBytes;
}

function list(session: Session, given: VerbArguments, isRecursive: boolean): Promise<void> {
  const { has } = given;

  async function* listed(matches: AsyncIterable<fsShell.Entry>): AsyncGenerator<fsShell.Entry> {
    for await (const match of matches) {
      try {
        if (has('-d') || match.type === 'file') yield match;
        else if (!isRecursive) yield* fsShell.childrenOf(match);
        else {
          const tree = fsShell.walkTree(match, { onError: session.failItem });
          for await (const entry of tree) if (entry !== match) yield entry;
        }
      } catch (error) {
        session.failItem(error);
      }
    }
  }

  async function* lines(text: string): AsyncGenerator<string> {
    const { count, entries, first } = await matchesOf(session, text);
    if (has('-C')) {
      for await (const entry of listed(entries)) yield shownPath(entry);
      return;
    }
    let found = count === 1 && !isRecursive && !has('-d') ? await fsShell.countChildren(first!) : 0;
    for await (const line of listingLines(listed(entries), sizeFormat(given))) {
      // Not before the first line, since the user may have no right to list the directory.
      if (found > 0) yield `Found ${found} items`;
      found = 0;
      yield line;
    }
  }

  return session.each(pathsOf(given), (text) => session.out.printAll(lines(text)));
}

function diskUsage(session: Session, given: VerbArguments): Promise<void> {
  const show = async (entry: fsShell.Entry): Promise<void> => {
    const size = sizeFormat(given)(await sizeOf(entry));
    await session.out.print(`${size.padEnd(10)}  ${fsShell.uriOf(entry)}`);
  };
  if (given.has('-s')) return eachMatch(session, pathsOf(given), show);
  return session.each(pathsOf(given), async (text) => {
    const { count, entries, first } = await matchesOf(session, text);
    if (count === 1) await session.out.print(`Found ${await fsShell.countChildren(first!)} items`);
    await session.each(entries, (match) => session.each(fsShell.childrenOf(match), show));
  });
}

async function diskFree(session: Session, given: VerbArguments): Promise<void> {
  const row = (name: string, sizes: readonly string[], use: string): string =>
    [name.padEnd(10), ...sizes.map((size) => size.padStart(15)), use.padStart(5)].join(' ');
  let heading = [row('Filesystem', ['Size', 'Used', 'Available'], 'Use%')];
  await eachMatch(session, pathsOf(given, '/'), async ({ volume, path }) => {
    const { capacityBytes, usedBytes, freeBytes } = await volume.space(path);
    const sizes = [capacityBytes, usedBytes, freeBytes].map((bytes) => sizeFormat(given)(bytes));
    const use = `${Math.round(percentOf(usedBytes, capacityBytes))}%`;
    await session.out.print(...heading, row(fsShell.uriOf({ volume, path: '/' }), sizes, use));
    heading = [];
  });
}

async function test(session: Session, { has, operands }: VerbArguments): Promise<void> {
  const [flag, ...others] = Object.keys(TESTS).filter((name) => has(name));
  if (!flag || others.length > 0) throw usageError(`Give one of ${Object.keys(TESTS).join(', ')}.`);
  const { count, entries } = await matchesOf(session, operands[0]!, { mayBeMissing: true });
  let isTrue = count > 0;
  for await (const entry of entries) {
    // As in test(1), a pipe or a device exists, and a broken link does not.
    const isBroken = entry.problem !== undefined && entry.problem.code !== 'UNSUPPORTED';
    isTrue &&= !isBroken && TESTS[flag]!(entry);
  }
  session.exitCode = isTrue ? 0 : 1;
}
