import type { Storage, StorageWriter } from '@howdah/contracts';
import { expectEqual } from '../expect.js';
import { KIB, MIB, payload, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { addTo, checkedSpace, expectFile, expectNames, expectRange, put, setUp } from './files.js';
import { repeatIdleCalls, watchDescriptors } from './leaks.js';
import { BATCH, repeat } from './repeat.js';
import { Restartable } from './restarts.js';
import { clause, type StorageSubject } from './subject.js';

const AT_ONCE = 1100;
const READ_ALL_LIMIT_MS = 5000;

const blockName = (index: number): string => `blk_${index}`;
const batchFrom = (first: number): number[] => upTo(BATCH).map((index) => first + index);

/** How much a storage must be able to hold and do. */
export const minimumClauses = [
  clause({
    id: 'STORE-40',
    level: 'MUST',
    text: 'A storage holds at least 100,000 files, if its capacity allows, and `list` names them all.',
    reason: 'A DataNode has two files for each replica. One that is not listed counts as lost.',
    isCostly: true,
    async check(subject) {
      const restartable = await Restartable.open(subject);
      const { storage } = restartable;
      const expectFewOpen = watchDescriptors();
      const count = await repeat(subject, restartable, { wanted: 5100, atMost: 70_000 }, (first) =>
        Promise.all(batchFrom(first).map((one) => put(storage, blockName(one), payload(4, one)))),
      );
      await underClause('STORE-42', () => expectFewOpen());
      const kept = new Set(upTo(count));
      const expectAll = async (current: Storage): Promise<void> => {
        subject.trial.beginStep(() => 'checking the files');
        await expectNames(current, [...kept].map(blockName));
        const step = 2 * Math.floor(count / 200) + 1;
        for (const one of kept)
          if (one < 5 || one % step === 0 || one >= count - 5)
            await expectFile(current, blockName(one), payload(4, one));
      };
      await underClause('STORE-21', () => expectAll(storage));
      for (const one of upTo(count).filter((index) => index % 3 === 1 && index < 900)) {
        await storage.delete(blockName(one));
        kept.delete(one);
      }
      await restartable.expectAlways(expectAll);
    },
  }),
  clause({
    id: 'STORE-41',
    level: 'MUST',
    text: 'A file takes at least 1,000,000 appends and syncs, if the capacity allows.',
    reason: 'The edit log gets an append and a sync for each change to the namespace.',
    isCostly: true,
    async check(subject) {
      const restartable = await Restartable.open(subject);
      const [counts, appendBytes] = [{ wanted: 66_000, atMost: 270_000 }, 3];
      const data = payload(counts.atMost * appendBytes);
      const writer = await restartable.storage.create('edits');
      const startMs = performance.now();
      const count = await repeat(subject, restartable, counts, async (first) => {
        for (const one of batchFrom(first))
          await writer.append(data.subarray(one * appendBytes, (one + 1) * appendBytes));
        if (first < 30_000) await writer.sync();
      });
      await writer.close();

      const bytes = data.subarray(0, count * appendBytes);
      const tookMs = performance.now() - startMs;
      let isFirst = true;
      await restartable.expectAlways(async (storage) => {
        subject.trial.beginStep(() => 'checking the file');
        // Reading it all may take as long as the appends did, so that is done once, if they were quick.
        if (isFirst && tookMs < READ_ALL_LIMIT_MS) await expectFile(storage, 'edits', bytes);
        isFirst = false;
        expectEqual("size('edits')", await storage.size('edits'), bytes.length);
        for (const offset of [0, ...upTo(12).map((power) => 256 * appendBytes * 2 ** power - 99)])
          await expectRange(storage, 'edits', bytes, offset, 200);
        await expectRange(storage, 'edits', bytes, Math.max(0, bytes.length - 200), 200);
      });
    },
  }),
  clause({
    id: 'STORE-42',
    level: 'MUST',
    text: 'At least 2,000 writers can be open, and 2,000 reads under way, at the same time. There is no limit on how many there are in all, or on how often a storage is opened. Calls and writers that have ended, even with an error or no bytes, hold at most 2,048 file descriptors.',
    reason:
      'A busy DataNode has hundreds of each at once, and runs for months. A process can have only so many open files.',
    isCostly: true,
    examples: [
      { many: 'writers at once' },
      { many: 'reads at once' },
      { many: 'writers of one file' },
      { many: 'openings' },
      { many: 'calls that change nothing' },
    ],
    async check(subject, { many }) {
      const restartable = await Restartable.open(subject);
      if (many === 'writers at once') await useWritersAtOnce(subject, restartable);
      else if (many === 'reads at once') await readAtOnce(restartable.storage);
      else if (many === 'calls that change nothing') await repeatIdleCalls(subject, restartable);
      else await appendAgainAndAgain(subject, restartable, many === 'openings');
    },
  }),
  clause({
    id: 'STORE-43',
    level: 'MUST',
    text: 'If the capacity allows, a file can have at least 8 GiB, one append 64 MiB, and one read 128 MiB.',
    reason: 'A block has 64 MiB by default, and users may choose much more.',
    isCostly: true,
    async check(subject) {
      const restartable = await Restartable.open(subject);
      const { storage } = restartable;
      const { freeBytes } = await checkedSpace(storage);
      const bytes = payload(Math.min(66 * MIB + 1, Math.floor(freeBytes * 0.6)));
      const firstBytes = Math.min(33 * MIB, bytes.length - 100 * KIB);
      const writer = await storage.create('block');
      await writer.append(bytes.subarray(0, firstBytes));
      for (let at = firstBytes; at < bytes.length; at += MIB)
        await writer.append(bytes.subarray(at, at + MIB));
      await writer.close();
      await setUp(storage, 'after', payload(5));
      await expectFile(storage, 'block', bytes);

      const cut = bytes.subarray(0, Math.max(0, bytes.length - 1001));
      await underClause('STORE-9', () => storage.truncate('block', cut.length));
      await underClause('STORE-17', () => storage.rename('block', 'moved'));
      await restartable.expectAlways(async (current) => {
        expectEqual("size('moved')", await current.size('moved'), cut.length);
        for (const offset of [0, ...upTo(7).map((power) => 2 ** power * MIB - 9), cut.length - 9])
          await expectRange(current, 'moved', cut, Math.max(0, offset), 100 * KIB);
        await expectFile(current, 'after', payload(5));
      });
    },
  }),
];

async function useWritersAtOnce(subject: StorageSubject, restartable: Restartable): Promise<void> {
  const { storage } = restartable;
  const writers: StorageWriter[] = [];
  await repeat(subject, restartable, { wanted: AT_ONCE }, async (first) => {
    for (const one of batchFrom(first)) {
      writers.push(await storage.create(blockName(one)));
      await writers[one]!.append(payload(2, one));
    }
  });
  const finish = async (writer: StorageWriter, one: number): Promise<void> => {
    await writer.append(payload(4, one).subarray(2));
    await writer.close();
    if (one % BATCH === 0) subject.trial.beginStep(() => 'closing the writers');
  };
  await Promise.all(writers.map(finish));
  const sample = upTo(writers.length).filter((one) => one % 7 === 0);
  await restartable.expectAlways(async (current) => {
    await expectNames(current, upTo(writers.length).map(blockName));
    for (const one of sample) await expectFile(current, blockName(one), payload(4, one));
  });
}

async function readAtOnce(storage: Storage): Promise<void> {
  const files = [payload(8 * KIB, 0), payload(8 * KIB, 1)];
  for (const [index, bytes] of files.entries()) await setUp(storage, blockName(index), bytes);
  const expectFewOpen = watchDescriptors();
  const read = (one: number): Promise<void> =>
    expectRange(storage, blockName(one % 2), files[one % 2]!, one * 7, 100);
  for (let round = 0; round < 3; round++) await Promise.all(upTo(AT_ONCE).map(read));
  expectFewOpen();
}

async function appendAgainAndAgain(
  subject: StorageSubject,
  restartable: Restartable,
  reopens: boolean,
): Promise<void> {
  const bytes = payload(reopens ? 40 : 300);
  await setUp(restartable.storage, 'edits');
  for (const at of upTo(bytes.length)) {
    await addTo(restartable.storage, 'edits', bytes.subarray(at, at + 1));
    if (reopens) await restartable.reopen();
    subject.trial.beginStep(() => `writer ${at + 1} of the file`);
  }
  await restartable.expectAlways((storage) => expectFile(storage, 'edits', bytes));
}
