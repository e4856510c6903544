import { setTimeout as sleep } from 'node:timers/promises';
import { isHowdahError } from '@howdah/contracts';
import type { Capability } from '../clause.js';
import { expectBytes, expectCode, expectThat } from '../expect.js';
import { KIB, payload } from '../payloads.js';
import { problemOf } from '../problems.js';
import { readWhole } from '../read-whole.js';
import { clause, type FileSystemFaults, type FileSystemSubject } from './subject.js';

const BRIEF_MS = 1500;
const SUSPENDED_MS = 10 * 60_000;
/** Several blocks, if they are small. */
const CONTENT = payload(22 * KIB);

function needsFault(name: keyof FileSystemFaults): Capability<FileSystemSubject> {
  return {
    description: `a fixture with \`faults.${name}\``,
    isDeclaredBy: ({ fixture }) => fixture.faults?.[name] !== undefined,
  };
}

/** Does `work` under a fault that ends after {@link BRIEF_MS}. */
async function duringBrief(
  fault: Promise<() => unknown>,
  work: () => Promise<void>,
): Promise<void> {
  const end = await fault;
  await Promise.all([work(), sleep(BRIEF_MS).then(end)]);
}

/** Expects a read of the file `a` to give its right bytes, or to fail with a code after a prefix of them. */
async function expectRightBytesOrError({ fs, at }: FileSystemSubject): Promise<void> {
  const chunks: Uint8Array[] = [];
  try {
    for await (const chunk of fs.read(at('a'))) chunks.push(chunk);
  } catch (error) {
    expectThat(isHowdahError(error), `The read should fail with a code. ${problemOf(error)}`);
    const read = Buffer.concat(chunks);
    return expectBytes('What was read before the error', read, CONTENT.subarray(0, read.length));
  }
  expectBytes('A read that ends without an error', Buffer.concat(chunks), CONTENT);
}

/** Faults of the machines behind a file system. */
export const faultClauses = [
  clause({
    id: 'FS-60',
    level: 'MUST',
    text: 'A read of a damaged file gives the bytes that were written, or fails with a code. It never gives other bytes, and never just ends early.',
    reason: 'A job would succeed with the wrong output.',
    needs: needsFault('damage'),
    isCostly: true,
    async check(subject) {
      await subject.put('a', CONTENT);
      await subject.fixture.faults!.damage!();
      // The first read may teach the file system about the damage.
      await expectRightBytesOrError(subject);
      await expectRightBytesOrError(subject);
    },
  }),
  clause({
    id: 'FS-61',
    level: 'MUST',
    text: 'A read of bytes that stay out of reach fails with a code within 15 s. It never just ends early.',
    reason:
      'A task that waits for ever, or that takes a part of its input for all of it, is not run again.',
    needs: needsFault('disconnect'),
    isCostly: true,
    async check(subject) {
      await subject.put('a', CONTENT);
      subject.trial.defer(await subject.fixture.faults!.disconnect!());
      await expectRightBytesOrError(subject);
    },
  }),
  clause({
    id: 'FS-62',
    level: 'SHOULD',
    text: `A read waits for bytes that are out of reach for ${BRIEF_MS / 1000} s, and then gives them all.`,
    reason: 'Otherwise each restart of a server costs an attempt of every task that reads from it.',
    needs: needsFault('disconnect'),
    isCostly: true,
    async check({ fs, at, put, fixture }) {
      await put('a', CONTENT);
      const offset = 12 * KIB;
      await duringBrief(fixture.faults!.disconnect!(), async () => {
        const read = await readWhole(fs, at('a'), { offset });
        expectBytes('The end of the file', read, CONTENT.subarray(offset));
      });
    },
  }),
  clause({
    id: 'FS-63',
    level: 'SHOULD',
    text: `An open writer waits for a server that refuses changes for ${BRIEF_MS / 1000} s, in \`write\` and in \`close\`.`,
    reason:
      'A NameNode that restarts is in safe mode for a while, and all that was written would be lost.',
    needs: needsFault('refuseChanges'),
    isCostly: true,
    async check({ create, expectFile, fixture }) {
      const [closing, writing] = [await create('a'), await create('b')];
      const start = CONTENT.subarray(0, 2 * KIB);
      for (const writer of [closing, writing]) await writer.write(start);
      // An empty file needs nothing but its last call to the server.
      const empty = await create('empty');
      await duringBrief(fixture.faults!.refuseChanges!(), async () => {
        await Promise.all([closing.close(), empty.close(), writing.write(CONTENT)]);
      });
      await writing.close();
      await expectFile('a', start);
      await expectFile('b', start, CONTENT);
      await expectFile('empty');
    },
  }),
  clause({
    id: 'FS-64',
    level: 'SHOULD',
    text: `A writer whose process was stopped for ${SUSPENDED_MS / 60_000} minutes goes on. If its file was deleted meanwhile, its next \`write\` throws \`LEASE_EXPIRED\`.`,
    reason:
      'A laptop sleeps in the middle of a job, and another attempt may have taken over the path.',
    needs: needsFault('suspend'),
    isCostly: true,
    async check({ fs, at, create, expectFile, expectTree, fixture }) {
      const [kept, deleted] = [await create('kept'), await create('deleted')];
      for (const writer of [kept, deleted]) await writer.write(payload(5));
      await fs.delete(at('deleted'));
      fixture.faults!.suspend!(SUSPENDED_MS);
      await expectCode(
        'write, to a deleted file,',
        () => deleted.write(payload(5)),
        'LEASE_EXPIRED',
      );
      await kept.write(CONTENT);
      await kept.close();
      await expectFile('kept', payload(5), CONTENT);
      await expectTree('kept');
    },
  }),
];
