/* The verbs that make one file of several: `-getmerge` and `-appendToFile`. */
import * as fsShell from '@howdah/fs-shell';
import type { Session } from '../session.js';
import { usageError, type VerbArguments } from '../verbs.js';
import { matchesOf, type MatchOptions } from './matches.js';
import { checkNotStdout } from './reading.js';
import { fileTarget, STREAM, writing } from './writing.js';

type Entries = AsyncGenerator<fsShell.Entry>;

async function* allMatches(
  session: Session,
  texts: readonly string[],
  options: MatchOptions,
): Entries {
  for (const text of texts) yield* (await matchesOf(session, text, options)).entries;
}

/** Checks all `files` before any is read, so that a mistake changes nothing. None may be `target`. */
async function checkSources(
  session: Session,
  files: Entries,
  target?: fsShell.Place,
): Promise<void> {
  const old = target && (await fsShell.entryAt(target));
  const identity = old && (await fsShell.identityOf(old));
  for await (const file of files) {
    if (file.problem) throw file.problem;
    if (file.type === 'directory') throw usageError(`${fsShell.uriOf(file)} is a directory.`);
    if (!target) checkNotStdout(session, file);
    if (!old || (await fsShell.identityOf(file)) !== identity) continue;
    const problem = `The target ${fsShell.uriOf(old)} already exists, and is also a source`;
    throw usageError(`${problem}, ${fsShell.uriOf(file)}. Choose another target.`);
  }
}

/** Runs `-getmerge`. */
export async function merge(session: Session, given: VerbArguments): Promise<void> {
  const texts = [...given.operands];
  // Hadoop 1.x asks for newlines with a last word.
  const addnl = texts.length === 3 && /^(addnl|true|false)$/.test(texts[2]!) && texts.pop();
  const text = texts.pop()!;
  const target = text === STREAM ? undefined : await fileTarget(session, text, 'file');

  async function* files(onHiddenFolder?: (folder: fsShell.Entry) => void): Entries {
    function accepts(hidden: fsShell.Entry): boolean {
      if (hidden.type === 'directory') onHiddenFolder?.(hidden);
      return hidden.type === 'file';
    }
    for await (const source of allMatches(session, texts, { accepts })) {
      yield* fsShell.filesToMerge(source, { recursive: given.has('-R'), onHiddenFolder });
    }
  }
  const warn = (folder: fsShell.Entry): void =>
    session.warn(`Left out the folder ${fsShell.uriOf(folder)}, as a job would.`);
  await checkSources(session, files(warn), target);

  const content = fsShell.joinedContent(files(), {
    addsNewlines: given.has('-nl') || addnl === 'addnl' || addnl === 'true',
    skipsEmpty: given.has('-skip-empty-file'),
  });
  if (!target) return session.out.copy(content);
  await writing(session, given, target, (options) => fsShell.storeFile(content, target, options));
}

/** Runs `-appendToFile`. */
export async function append(session: Session, given: VerbArguments): Promise<void> {
  const texts = given.operands.slice(0, -1);
  const target = await fileTarget(session, given.operands.at(-1)!, 'hdfs');
  const files = (): Entries => allMatches(session, texts, { bare: 'file' });
  const isStdin = texts.includes(STREAM);
  if (isStdin && texts.length > 1) throw usageError('Standard input must be the only source.');
  if (!isStdin) await checkSources(session, files(), target);
  const content = isStdin ? session.context.stdin() : fsShell.joinedContent(files());
  await writing(session, given, target, (options) =>
    fsShell.appendToFile(content, target, options),
  );
}
