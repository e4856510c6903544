import { expectBytes, expectCode, expectThat, show } from '../expect.js';
import { MIB, payload } from '../payloads.js';
import { clause, expectFile, isSmall, put } from './subject.js';

/** Capacity, and a full storage. */
export const spaceClauses = [
  clause({
    id: 'STORE-22',
    level: 'MUST',
    text: '`space` gives a capacity above zero, and a number of free bytes from zero up to the capacity. Both are integers.',
    reason:
      'They are sent in heartbeats. The NameNode adds them up, and uses them to place blocks.',
    async check({ storage }) {
      await put(storage, 'a', payload(1000));
      const space = await storage.space();
      const { capacityBytes, freeBytes } = space;
      const areWhole = [capacityBytes, freeBytes].every(Number.isSafeInteger);
      const areInOrder = capacityBytes > 0 && freeBytes >= 0 && freeBytes <= capacityBytes;
      expectThat(
        areWhole && areInOrder,
        `space() should give integers with 0 <= freeBytes <= capacityBytes and a capacity above 0, but gives ${show(space)}.`,
      );
    },
  }),
  clause({
    id: 'STORE-23',
    level: 'MUST',
    text: 'An `append` that does not fit throws `STORAGE_FULL`, and writes at most a prefix of its data. Deleting a file frees space again.',
    reason:
      'An edit that was not written must not be acknowledged, and must not damage earlier edits.',
    needs: isSmall,
    async check({ storage }) {
      const { capacityBytes, freeBytes } = await storage.space();
      const data = payload(capacityBytes + 1);
      const fitBytes = Math.floor(freeBytes * 0.6);
      const writer = await storage.create('a');
      await writer.append(data.subarray(0, fitBytes));
      const overfill = (): Promise<void> => writer.append(data.subarray(fitBytes));
      await expectCode('An append past the capacity', overfill, 'STORAGE_FULL');

      const left = await storage.read('a', 0, data.length);
      expectBytes('What is left', left, data.subarray(0, Math.max(fitBytes, left.length)));
      await Promise.allSettled([writer.close()]);
      await storage.delete('a');
      await put(storage, 'b', data.subarray(0, fitBytes));
      await expectFile(storage, 'b', data.subarray(0, fitBytes));
    },
  }),
  clause({
    id: 'STORE-24',
    level: 'SHOULD',
    text: 'The free bytes go down by what is stored, and up by what is truncated, replaced or deleted.',
    reason: 'Otherwise blocks are sent to a full node, or are not sent to an empty one.',
    // Other programs write to a large disk too, so the count is exact only for a small storage.
    needs: isSmall,
    async check({ storage }) {
      const { freeBytes } = await storage.space();
      const expectUsed = async (after: string, expectedMib: number): Promise<void> => {
        const usedMib = (freeBytes - (await storage.space()).freeBytes) / MIB;
        const problem = `After ${after}, ${expectedMib} MiB should be in use, not ${usedMib}.`;
        expectThat(Math.abs(usedMib - expectedMib) < 0.5, problem);
      };
      await put(storage, 'a', payload(2 * MIB));
      await put(storage, 'b', payload(MIB));
      await expectUsed('two appends', 3);
      await storage.truncate('a', MIB);
      await expectUsed('a truncate', 2);
      await storage.rename('a', 'b');
      await expectUsed('a rename over a file', 1);
      await storage.delete('b');
      await expectUsed('a delete', 0);
    },
  }),
];
