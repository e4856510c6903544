import { baseName, HowdahError } from '@howdah/contracts';
import { fsShell } from '@howdah/runtime-node';
import type { Session } from '../session.js';
import { stoppable } from '../stoppable.js';
import { misuse, type Given, type Verb, type Verbs } from '../verbs.js';
import { matchesOf } from './matches.js';
import { TransferProgress } from './progress.js';
import { cat } from './reading.js';

/** Standard input or output, in place of a local path. */
const STREAM = '-';

/** Where a verb's bare paths are, and what it does with each source. */
interface Route {
  readonly from: fsShell.BareScheme;
  readonly to: fsShell.BareScheme;
  readonly carry: typeof fsShell.copyEntry;
}

const put: Verb = {
  flags: '-f -p',
  takes: '<local>... [dst]',
  does: 'copy into HDFS; -f replaces files, -p keeps modes and times',
  async run(session, given) {
    if (given.operands[0] !== STREAM) {
      return transfer(session, given, { from: 'file', to: 'hdfs', carry: fsShell.copyEntry });
    }
    if (given.operands.length !== 2) throw misuse('Write it as: -put - <dst>');
    const target = await fileTarget(session, given.operands[1]!, 'hdfs');
    await writing(session, given, target, (options) =>
      fsShell.storeFile(session.surroundings.stdin(), target, options),
    );
  },
};

const get: Verb = {
  flags: '-f -p -ignoreCrc -crc',
  takes: '<src>... [local]',
  does: 'copy out of HDFS; -ignoreCrc even if damaged, -crc with checksum files',
  run: (session, given) =>
    given.operands.length > 1 && given.operands.at(-1) === STREAM
      ? cat(session, { ...given, operands: given.operands.slice(0, -1) })
      : transfer(session, given, { from: 'hdfs', to: 'file', carry: fsShell.copyEntry }),
};

/** The verbs that copy and move. */
export const copyingVerbs: Verbs = {
  '-put': put,
  '-copyFromLocal': { ...put, does: 'the same as -put' },
  '-moveFromLocal': {
    flags: '-f -p',
    takes: '<local>... <dst>',
    does: 'copy into HDFS, and then delete the source',
    run: (session, given) =>
      transfer(session, given, { from: 'file', to: 'hdfs', carry: fsShell.moveEntry }),
  },
  '-appendToFile': {
    takes: '<local>... <dst>',
    does: 'add to the end of a file, which is made if it is missing',
    run: append,
  },
  '-get': get,
  '-copyToLocal': { ...get, does: 'the same as -get' },
  '-moveToLocal': {
    flags: '-f -p -crc',
    takes: '<src>... <local>',
    does: 'copy out of HDFS, and then delete the source',
    run: (session, given) =>
      transfer(session, given, { from: 'hdfs', to: 'file', carry: fsShell.moveEntry }),
  },
  '-getmerge': {
    flags: '-f -nl -skip-empty-file',
    takes: '<src>... <local>',
    does: "join a directory's files into one; -nl with a newline after each",
    run: merge,
  },
  '-cp': {
    flags: '-f -p',
    takes: '<src>... <dst>',
    does: 'copy files and trees',
    run: (session, given) =>
      transfer(session, given, { from: 'hdfs', to: 'hdfs', carry: fsShell.copyEntry }),
  },
  '-mv': {
    takes: '<src>... <dst>',
    does: 'rename, or move into a directory',
    run: (session, given) =>
      transfer(session, given, { from: 'hdfs', to: 'hdfs', carry: fsShell.moveEntry }),
  },
};

/** Runs `work` with the options that the flags ask for, a progress bar and a way to stop it. */
function writing(
  session: Session,
  { has }: Given,
  target: fsShell.Place,
  work: (options: fsShell.CopyOptions) => Promise<void>,
): Promise<void> {
  const progress = new TransferProgress(session.surroundings);
  progress.begin(baseName(target.path));
  return stoppable(session, (signal) =>
    work({
      overwrite: has('-f'),
      preserves: has('-p'),
      verifies: !has('-ignoreCrc'),
      writesCrcFiles: has('-crc'),
      signal,
      onLitter: session.fail,
      onStart: ({ path }, sizeBytes) => progress.begin(baseName(path), sizeBytes),
      onBytes: (count) => progress.add(count),
    }).finally(() => progress.stop()),
  );
}

async function transfer(session: Session, given: Given, { from, to, carry }: Route): Promise<void> {
  const sources = [...given.operands];
  const text = sources.length > 1 ? sources.pop()! : '.';
  if ((from === 'file' && sources.includes(STREAM)) || (to === 'file' && text === STREAM)) {
    throw misuse('Standard input or output cannot be used here. For a file called -, write ./-');
  }
  const destination = await session.place(text, to);
  const isDirectory = (await fsShell.entryAt(destination))?.type === 'directory';
  const needDirectory = (reason: string): void => {
    if (isDirectory) return;
    const problem = `${fsShell.uriOf(destination)} is not a directory, though ${reason}.`;
    throw new HowdahError('NOT_A_DIRECTORY', `${problem} Make it with -mkdir.`);
  };
  if (sources.length > 1) needDirectory('there are several sources');
  if (/(^|\/|:)\.?$/.test(text)) needDirectory('it is named as one');

  await writing(session, given, destination, (options) =>
    session.each(sources, async (pattern) => {
      const { count, entries } = await matchesOf(session, pattern, { bare: from });
      if (count > 1) needDirectory(`${pattern} has several matches`);
      await session.each(entries, async (source) => {
        options.signal.throwIfAborted();
        const name = baseName(source.path);
        if (name === '' && isDirectory) throw misuse('The root has no name. Name a new directory.');
        await carry(
          source,
          isDirectory ? fsShell.placeIn(destination, name) : destination,
          options,
        );
      });
    }),
  );
}

async function fileTarget(
  session: Session,
  text: string,
  bare: fsShell.BareScheme,
): Promise<fsShell.Place> {
  if (text.endsWith('/')) throw misuse(`${text} names a directory. Name a file.`);
  return session.place(text, bare);
}

/** The matches of all `texts`. Each is looked up first, so that a slip costs nothing. */
async function allMatches(
  session: Session,
  texts: readonly string[],
  bare: fsShell.BareScheme,
): Promise<AsyncIterable<fsShell.Entry>> {
  const found: AsyncIterable<fsShell.Entry>[] = [];
  for (const text of texts) found.push((await matchesOf(session, text, { bare })).entries);
  return (async function* () {
    for (const entries of found) yield* entries;
  })();
}

async function merge(session: Session, given: Given): Promise<void> {
  const texts = [...given.operands];
  // Hadoop 1.x asks for newlines with a last word.
  const addnl = texts.length === 3 && /^(addnl|true|false)$/.test(texts[2]!) && texts.pop();
  const text = texts.pop()!;
  const content = fsShell.mergedContent(await allMatches(session, texts, 'hdfs'), {
    addsNewlines: given.has('-nl') || addnl === 'addnl' || addnl === 'true',
    skipsEmpty: given.has('-skip-empty-file'),
  });
  if (text === STREAM) return session.out.copy(content);
  const target = await fileTarget(session, text, 'file');
  await writing(session, given, target, (options) => fsShell.storeFile(content, target, options));
}

async function append(session: Session, given: Given): Promise<void> {
  const texts = given.operands.slice(0, -1);
  const target = await fileTarget(session, given.operands.at(-1)!, 'hdfs');
  let content: AsyncIterable<Uint8Array>;
  if (texts.includes(STREAM)) {
    if (texts.length > 1) throw misuse('Standard input must be the only source.');
    content = session.surroundings.stdin();
  } else {
    for await (const source of await allMatches(session, texts, 'file')) {
      if (source.problem) throw source.problem;
      if (source.type === 'directory') throw misuse(`${fsShell.uriOf(source)} is a directory.`);
    }
    content = fsShell.mergedContent(await allMatches(session, texts, 'file'), {});
  }
  await writing(session, given, target, (options) =>
    fsShell.appendToFile(content, target, options),
  );
}
