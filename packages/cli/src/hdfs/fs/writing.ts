/* What the verbs that write have in common. */
import { baseName } from '@howdah/contracts';
import * as fsShell from '@howdah/fs-shell';
import type { Session } from '../session.js';
import { stoppable } from '../stoppable.js';
import { usageError, type VerbArguments } from '../verbs.js';
import { TransferProgress } from './progress.js';

/** Standard input or output, in place of a local path. */
export const STREAM = '-';

/** Runs `work` with the options that the flags ask for, a progress bar and a way to stop it. */
export function writing(
  session: Session,
  { has }: VerbArguments,
  target: fsShell.Place,
  work: (options: fsShell.CopyOptions) => Promise<void>,
): Promise<void> {
  const progress = new TransferProgress(session.context);
  progress.begin(baseName(target.path));
  return stoppable(session, (signal) =>
    work({
      overwrite: has('-f'),
      preserves: has('-p'),
      verifies: !has('-ignoreCrc'),
      writesCrcFiles: has('-crc'),
      signal,
      onCleanupError: session.fail,
      onUnfinished: (entry) => session.warn(`Left out the unfinished copy ${fsShell.uriOf(entry)}`),
      onStart: ({ path }, sizeBytes) => progress.begin(baseName(path), sizeBytes),
      onBytes: (count) => progress.add(count),
    }).finally(() => progress.stop()),
  );
}

/** The place of a target that must be a file. */
export async function fileTarget(
  session: Session,
  text: string,
  bare: fsShell.BareScheme,
): Promise<fsShell.Place> {
  if (/\/\.?$/.test(text)) throw usageError(`${text} names a directory. Name a file.`);
  return session.place(text, bare);
}
