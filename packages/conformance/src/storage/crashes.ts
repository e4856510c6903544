import type { Storage } from '@howdah/contracts';
import fc from 'fast-check';
import { expectBytes, expectCodes } from '../expect.js';
import { KIB, payload, sizes, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { expectFile, expectNames, put, setUp } from './files.js';
import { callsWhileOpen } from './method-calls.js';
import { canCrash, clause, type StorageSubject } from './subject.js';

/** What survives a power cut. */
export const crashClauses = [
  clause({
    id: 'STORE-31',
    level: 'MUST',
    text: "A file's name, and all the bytes appended before `sync` resolved, survive a crash.",
    reason: 'An edit is acknowledged as soon as its sync resolves.',
    needs: canCrash,
    given: fc.record({ syncedBytes: sizes(64 * KIB), laterBytes: sizes(64 * KIB) }),
    examples: [
      { syncedBytes: 0, laterBytes: 0 },
      { syncedBytes: 6, laterBytes: 3 },
    ],
    async check({ storage, crash }, { syncedBytes, laterBytes }) {
      const synced = payload(syncedBytes);
      const writer = await storage.create('a');
      for (const half of [
        synced.subarray(0, syncedBytes >> 1),
        synced.subarray(syncedBytes >> 1),
      ]) {
        await writer.append(half);
        await writer.sync();
      }
      await writer.append(payload(laterBytes, 1));
      const afterwards = await crash(storage);
      await expectNames(afterwards, ['a']);
      expectBytes('The synced part', await afterwards.read('a', 0, syncedBytes), synced);
    },
  }),
  clause({
    id: 'STORE-32',
    level: 'MUST',
    text: 'A whole file survives a crash once its writer has closed. What survived an earlier crash also survives the next.',
    reason: 'A block is reported as stored as soon as it is closed.',
    needs: canCrash,
    given: fc.record({ sizeBytes: sizes(64 * KIB) }),
    examples: [{ sizeBytes: 0 }, { sizeBytes: 5 }],
    async check({ storage, crash }, { sizeBytes }) {
      await put(storage, 'a', payload(sizeBytes));
      const afterwards = await crash(storage);
      await expectFile(afterwards, 'a', payload(sizeBytes));
      await afterwards.append('a');
      await expectFile(await crash(afterwards), 'a', payload(sizeBytes));
    },
  }),
  clause({
    id: 'STORE-33',
    level: 'MUST',
    text: '`truncate`, `rename` and `delete` survive a crash once they resolve.',
    reason: 'A checkpoint deletes the old edits only because the new image is stored durably.',
    needs: canCrash,
    examples: [{ last: 'truncate' }, { last: 'rename' }, { last: 'delete' }],
    async check(subject, { last }) {
      const { crash } = subject;
      const storage = await withDurableFiles(subject, { a: payload(5) });
      if (last === 'truncate') await storage.truncate('a', 2);
      if (last === 'rename') await storage.rename('a', 'b');
      if (last === 'delete') await storage.delete('a');
      const afterwards = await crash(storage);
      await expectNames(afterwards, last === 'delete' ? [] : last === 'rename' ? ['b'] : ['a']);
      if (last === 'truncate') await expectFile(afterwards, 'a', payload(2));
      if (last === 'rename') await expectFile(afterwards, 'b', payload(5));
    },
  }),
  clause({
    id: 'STORE-34',
    level: 'MUST',
    text: 'A crash during a `rename` leaves the files as they were before it, or as they are after it.',
    reason: 'A NameNode must have an image at every moment.',
    needs: canCrash,
    examples: upTo(6).map((callsBeforeCrash) => ({ callsBeforeCrash })),
    async check(subject, { callsBeforeCrash }) {
      const { crash } = subject;
      const [older, newer] = [payload(5, 1), payload(9, 2)];
      const storage = await withDurableFiles(subject, { image: older, 'image.new': newer });
      void Promise.allSettled([storage.rename('image.new', 'image')]);
      for (let calls = 0; calls < callsBeforeCrash; calls++) await storage.list();
      const afterwards = await crash(storage);

      const isRenamed = !(await afterwards.list()).includes('image.new');
      await expectNames(afterwards, isRenamed ? ['image'] : ['image', 'image.new']);
      await expectFile(afterwards, 'image', isRenamed ? newer : older);
      if (!isRenamed) await expectFile(afterwards, 'image.new', newer);
    },
  }),
  clause({
    id: 'STORE-35',
    level: 'MUST',
    text: 'A crash releases the lock. The storage that crashed, and its writers, throw `CLOSED`.',
    reason:
      'A daemon must be able to start again, and its previous incarnation must not be able to write.',
    needs: canCrash,
    async check({ storage, crash }) {
      await storage.lock();
      const calls = await callsWhileOpen(storage);
      const afterwards = await crash(storage);
      await expectCodes(calls, 'CLOSED');
      await afterwards.lock();
      await underClause('STORE-32', () => expectFile(afterwards, 'a', payload(3)));
    },
  }),
];

/** Resolves to a storage with these files, once another has shown that such files survive a crash. */
async function withDurableFiles(
  { storage, open, crash }: StorageSubject,
  files: Readonly<Record<string, Uint8Array>>,
): Promise<Storage> {
  const other = await open();
  for (const [name, bytes] of Object.entries(files))
    for (const one of [storage, other]) await setUp(one, name, bytes);
  await underClause('STORE-32', async () => {
    const afterwards = await crash(other);
    for (const [name, bytes] of Object.entries(files)) await expectFile(afterwards, name, bytes);
  });
  return storage;
}
