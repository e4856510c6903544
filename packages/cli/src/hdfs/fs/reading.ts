import * as fsShell from '@howdah/fs-shell';
import { readAsText } from '@howdah/io';
import type { Session } from '../session.js';
import { usageError, type VerbArguments, type Verbs } from '../verbs.js';
import { eachMatch, matchesOf } from './matches.js';

/** The verbs that print what is in files. */
export const readingVerbs: Verbs = {
  '-cat': {
    flags: '-ignoreCrc',
    takes: '<path>...',
    does: 'print files, byte for byte',
    run: cat,
  },
  '-text': {
    takes: '<path>...',
    does: 'print files, with SequenceFiles decoded and compressed files unpacked',
    run: (session, { operands }) =>
      eachMatch(session, operands, async (file) => {
        checkNotStdout(session, file);
        await session.out.copy(readAsText(file.volume, file.path));
      }),
  },
  '-tail': {
    flags: '-f',
    takes: '<path>',
    does: "print a file's last kilobyte; -f and then whatever is added",
    async run(session, { has, operands: [text] }) {
      const { count, first } = await matchesOf(session, text!);
      if (count > 1) throw usageError(`${text} matches more than one file.`);
      checkNotStdout(session, first!);
      const clock = has('-f') ? session.context.clock : undefined;
      await session.out.copy(fsShell.tailOf(first!, clock));
    },
  },
};

/** Prints the files that the operands name. */
export function cat(session: Session, { has, operands }: VerbArguments): Promise<void> {
  const verifies = !has('-ignoreCrc');
  return eachMatch(session, operands, async (file) => {
    checkNotStdout(session, file);
    await session.out.copy(file.volume.read(file.path, {}, { verifies }));
  });
}

/** Refuses to print the very file that the output goes to, as in `-cat 'file:*' > all`. */
export function checkNotStdout({ context }: Session, file: fsShell.Entry): void {
  if (file.inode === undefined || file.inode !== context.stdoutInode) return;
  throw usageError(`${fsShell.uriOf(file)} is where the output goes. Send that to another folder.`);
}
