/* A writer that goes on after its directory has been deleted, and its path has been used again. */
import { hasCode, type FileWriter } from '@howdah/contracts';
import { expectEqual, Violation } from '../expect.js';
import { KIB, payload } from '../payloads.js';
import { problemOf } from '../problems.js';
import type { FileSystemSubject } from './subject.js';

const PART = 'out/attempt/part';
const FOLDERS = ['out/', 'out/attempt/'];
const NEW_BYTES = payload(9, 1);

/** What the writer does too late. */
export const lateCalls = {
  abort: (writer) => writer.abort(),
  close: (writer) => writer.close(),
  'write and close': (writer) => writer.write(payload(70 * KIB)).then(() => writer.close()),
} satisfies Record<string, (writer: FileWriter) => Promise<void>>;

/** Puts something at the writer's path, and gives the check that it is still there. */
type Successor = (subject: FileSystemSubject) => Promise<() => Promise<void>>;

const successors: Record<string, Successor> = {
  async nothing({ fs, at, expectTree }) {
    return async () => {
      await expectTree();
      await fs.mkdirs(at('out/attempt'));
      await expectTree(...FOLDERS);
    };
  },
  async 'an empty parent'({ fs, at, expectTree }) {
    await fs.mkdirs(at('out/attempt'));
    return () => expectTree(...FOLDERS);
  },
  async 'a directory'({ fs, at, expectTree }) {
    await fs.mkdirs(at(PART));
    return () => expectTree(...FOLDERS, `${PART}/`);
  },
  async 'a new file'(subject) {
    await subject.put(PART, NEW_BYTES);
    return () => expectNewFile(subject);
  },
  async 'a file that is being written'(subject) {
    const writer = await subject.create(PART);
    await writer.write(NEW_BYTES.subarray(0, 4));
    return async () => {
      await writer.write(NEW_BYTES.subarray(4));
      await writer.close();
      await expectNewFile(subject);
    };
  },
  async 'a file that was moved there'(subject) {
    await subject.put('other/attempt/part', NEW_BYTES);
    await subject.fs.rename(subject.at('other'), subject.at('out'));
    return () => expectNewFile(subject);
  },
};

async function expectNewFile({ expectFile, expectTree }: FileSystemSubject): Promise<void> {
  await expectTree(...FOLDERS, PART);
  await expectFile(PART, NEW_BYTES);
}

/** Expects `calls` to change nothing, whatever has taken the place of the writer's file. */
export async function expectHarmlessLateCalls(
  subject: FileSystemSubject,
  calls: keyof typeof lateCalls,
): Promise<void> {
  const { fs, at, create } = subject;
  for (const [name, succeed] of Object.entries(successors)) {
    await fs.mkdirs(at('out/attempt'));
    const writer = await create(PART, { makeParents: false });
    await writer.write(payload(5));
    expectEqual('The result of delete', await fs.delete(at('out'), { recursive: true }), true);
    const expectUnchanged = await succeed(subject).catch((error: unknown) => {
      // The path may stay taken until its writer ends.
      if (hasCode(error, 'ALREADY_EXISTS', 'ALREADY_BEING_CREATED')) return undefined;
      throw error;
    });
    await Promise.allSettled([lateCalls[calls](writer)]);
    await writer.abort();
    await expectUnchanged?.().catch((cause: unknown) => {
      const when = `After a late ${calls}, with ${name} in place of the deleted file`;
      throw new Violation(`${when}: ${problemOf(cause)}`, { cause });
    });
    for (const top of ['out', 'other']) await fs.delete(at(top), { recursive: true });
  }
}
