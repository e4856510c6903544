import { statusIfExists } from '@howdah/contracts';
import { expectEqual, expectThat } from '../expect.js';
import type { OtherProcess } from './other-process.js';
import { race, sharedNowMs } from './race.js';
import type { FileSystemSubject } from './subject.js';

/** The time that the other process gets to hear when a race starts. */
const RACE_NOTICE_MS = 4;

/** For each kind of race: the path that each caller renames, and its target. */
export const RACES = {
  creates: { from: undefined, to: 'target', file: '' },
  'renames of files to one path': { from: 'CALLER', to: 'target', file: '' },
  'renames of directories to one path': { from: 'CALLER', to: 'target', file: '/file' },
  'renames from one path': { from: 'source', to: 'CALLER', file: '' },
};

/** Lets this process and the other make their calls at the same moment, and checks who has won. */
export async function expectOneWinner(
  subject: FileSystemSubject,
  other: OtherProcess,
  kind: keyof typeof RACES,
  round: number,
): Promise<void> {
  const { fs, at, put, expectFile } = subject;
  const { from, to, file } = RACES[kind];
  const calls = ['first', 'second'].map((caller) => {
    const nameOf = (pattern: string): string =>
      `${kind} ${round} ${pattern.replace('CALLER', caller)}`;
    return { from: from && nameOf(from), to: nameOf(to), text: from === 'source' ? from : caller };
  });
  for (const call of from === 'source' ? calls.slice(1) : calls) {
    if (call.from) await put(call.from + file, Buffer.from(call.text));
  }
  const [mine, theirs] = calls.map((call) => ({
    ...call,
    from: call.from && at(call.from),
    to: at(call.to),
  }));
  const startMs = sharedNowMs() + RACE_NOTICE_MS;
  const remoteResult = other.process.remote.race(theirs!, startMs);
  const results = await Promise.all([race(fs, mine!, startMs), remoteResult]);

  const expected = [from === 'source' ? 'NOT_FOUND' : 'ALREADY_EXISTS', 'won'];
  expectEqual(`Of two ${kind}, the results`, results.toSorted(), expected);
  const [winner, loser] = results[0] === 'won' ? calls : calls.toReversed();
  await expectFile(winner!.to + file, Buffer.from(winner!.text));
  if (from === 'CALLER') await expectFile(loser!.from + file, Buffer.from(loser!.text));
  if (from !== 'source') return;
  expectThat(
    !(await statusIfExists(fs, at(loser!.to))),
    'The rename that failed has made its target.',
  );
}
