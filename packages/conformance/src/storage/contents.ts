import fc from 'fast-check';
import { expectBytes, expectCode, expectCodes, expectOneSuccess } from '../expect.js';
import { KIB, MIB, payload, payloads, invertBytes, sizeLists, sizes, upTo } from '../payloads.js';
import { clause, expectFile, expectNames, put } from './subject.js';

const appendSizes = fc.record({ appendSizes: sizeLists(128 * KIB) });

/** Writing, reading and truncating files. */
export const contentClauses = [
  clause({
    id: 'STORE-1',
    level: 'MUST',
    text: '`create` makes an empty file, which exists as soon as the call resolves.',
    reason: 'An empty edit log and a missing one mean different things.',
    async check({ storage }) {
      const writer = await storage.create('a');
      await expectNames(storage, ['a']);
      await expectFile(storage, 'a');
      await writer.close();
      await expectFile(storage, 'a');
    },
  }),
  clause({
    id: 'STORE-2',
    level: 'MUST',
    text: '`create` throws `ALREADY_EXISTS` for a file that exists, and does not change the file. Of several calls at the same time, one succeeds.',
    reason: 'A write that is retried must not erase a finished block.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      await expectCode('A second create', () => storage.create('a'), 'ALREADY_EXISTS');
      await expectFile(storage, 'a', payload(5));
      const calls = upTo(4).map(() => storage.create('b'));
      await expectOneSuccess('creates', calls, 'ALREADY_EXISTS');
    },
  }),
  clause({
    id: 'STORE-3',
    level: 'MUST',
    text: 'A file holds exactly the bytes that were appended, in order, and `size` counts them.',
    reason: 'A block may hold any bytes, and an append may be empty or several megabytes long.',
    given: appendSizes,
    examples: [{ appendSizes: [0, 1, 0, 300] }, { appendSizes: [1, 5 * MIB + 1, 64 * KIB] }],
    async check({ storage }, { appendSizes }) {
      await put(storage, 'a', ...payloads(appendSizes));
      await expectFile(storage, 'a', ...payloads(appendSizes));
    },
  }),
  clause({
    id: 'STORE-4',
    level: 'MUST',
    text: 'The caller may reuse its buffer once `append` has settled.',
    reason: 'Writers use the same buffer for every append.',
    given: appendSizes,
    examples: [{ appendSizes: [1, MIB] }],
    async check({ storage }, { appendSizes }) {
      const writer = await storage.create('a');
      for (const buffer of payloads(appendSizes)) {
        await writer.append(buffer);
        invertBytes(buffer);
      }
      await writer.close();
      await expectFile(storage, 'a', ...payloads(appendSizes));
    },
  }),
  clause({
    id: 'STORE-5',
    level: 'MUST',
    text: 'Bytes can be read as soon as their `append` has resolved, synced or not.',
    reason: 'A DataNode serves a block that is still being written.',
    given: appendSizes,
    examples: [{ appendSizes: [1, 2, 3] }],
    async check({ storage }, { appendSizes }) {
      const chunks = payloads(appendSizes);
      const writer = await storage.create('a');
      for (const [index, chunk] of chunks.entries()) {
        await writer.append(chunk);
        await expectFile(storage, 'a', ...chunks.slice(0, index + 1));
        if (index === 1) await writer.sync();
      }
    },
  }),
  clause({
    id: 'STORE-6',
    level: 'MUST',
    text: '`append(name)` opens a file at its end.',
    reason: 'A NameNode that restarts continues the same edit log.',
    given: fc.record({ firstBytes: sizes(64 * KIB), secondBytes: sizes(64 * KIB) }),
    examples: [{ firstBytes: 5, secondBytes: 3 }],
    async check({ storage }, { firstBytes, secondBytes }) {
      const [first, second] = [payload(firstBytes, 1), payload(secondBytes, 2)];
      await put(storage, 'a', first);
      const writer = await storage.append('a');
      await writer.append(second);
      await writer.close();
      await expectFile(storage, 'a', first, second);
    },
  }),
  clause({
    id: 'STORE-7',
    level: 'MUST',
    text: '`read` gives the requested range. It gives fewer bytes only where the file ends, and no bytes at or past the end.',
    reason:
      'A caller takes a short read as the end of the file, so it must not happen anywhere else.',
    given: fc.record({ appendSizes: sizeLists(KIB), offset: sizes(2 * KIB), length: sizes(KIB) }),
    examples: [
      { appendSizes: [4, 4, 4], offset: 3, length: 6 },
      { appendSizes: [4], offset: 2, length: 2 ** 40 },
      { appendSizes: [4], offset: 4, length: 1 },
      { appendSizes: [4], offset: 2 ** 32 + 1, length: 1 },
      { appendSizes: [4], offset: 1, length: 0 },
      { appendSizes: [3 * MIB], offset: 1, length: 2 * MIB },
    ],
    async check({ storage }, { appendSizes, offset, length }) {
      const chunks = payloads(appendSizes);
      await put(storage, 'a', ...chunks);
      const expected = Buffer.concat(chunks).subarray(offset, offset + length);
      expectBytes('The range', await storage.read('a', offset, length), expected);
    },
  }),
  clause({
    id: 'STORE-8',
    level: 'MUST',
    text: 'The caller owns the bytes that `read` gives, and may keep or change them.',
    reason:
      'The caller either sends them as a frame, which must not change, or changes them in place.',
    async check({ storage }) {
      await put(storage, 'a', payload(100, 1));
      invertBytes(await storage.read('a', 0, 100));
      const kept = await storage.read('a', 0, 100);
      expectBytes('The file, after an earlier result was changed', kept, payload(100, 1));
      await storage.truncate('a', 0);
      const writer = await storage.append('a');
      await writer.append(payload(100, 2));
      await storage.read('a', 0, 100);
      expectBytes('A result that was kept', kept, payload(100, 1));
    },
  }),
  clause({
    id: 'STORE-9',
    level: 'MUST',
    text: '`truncate` shortens a file, and later appends continue from its new end.',
    reason:
      'Recovery removes the partly written end of a log or a block, and then continues to write.',
    given: fc.record({ keptBytes: sizes(64 * KIB), cutBytes: sizes(64 * KIB) }),
    examples: [
      { keptBytes: 3, cutBytes: 4 },
      { keptBytes: 0, cutBytes: 4 },
      { keptBytes: 3, cutBytes: 0 },
    ],
    async check({ storage }, { keptBytes, cutBytes }) {
      await put(storage, 'a', payload(keptBytes + cutBytes));
      await storage.truncate('a', keptBytes);
      await expectFile(storage, 'a', payload(keptBytes));
      const writer = await storage.append('a');
      await writer.append(payload(2, 1));
      await writer.close();
      await expectFile(storage, 'a', payload(keptBytes), payload(2, 1));
    },
  }),
  clause({
    id: 'STORE-10',
    level: 'MUST',
    text: '`truncate` to more than the size throws `INVALID_ARGUMENT`, and changes nothing.',
    reason: 'A replica that is too short must not be padded with zeros that look like data.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      await expectCode('truncate from 5 to 6', () => storage.truncate('a', 6), 'INVALID_ARGUMENT');
      await expectFile(storage, 'a', payload(5));
    },
  }),
  clause({
    id: 'STORE-11',
    level: 'MUST',
    text: 'An offset, a length or a size that is negative or not an integer throws `INVALID_ARGUMENT`.',
    reason:
      'Arrays and files accept such numbers, each in its own way, and then give the wrong bytes.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      for (const count of [-1, 1.5, NaN]) {
        const calls = {
          [`read('a', ${count}, 1)`]: () => storage.read('a', count, 1),
          [`read('a', 0, ${count})`]: () => storage.read('a', 0, count),
          [`truncate('a', ${count})`]: () => storage.truncate('a', count),
        };
        await expectCodes(calls, 'INVALID_ARGUMENT');
      }
      await expectFile(storage, 'a', payload(5));
    },
  }),
  clause({
    id: 'STORE-12',
    level: 'MUST',
    text: 'Many files can be written and read at the same time.',
    reason: 'A DataNode is in many pipelines at once, and serves readers at the same time.',
    given: fc.record({ files: fc.integer({ min: 2, max: 4 }), appendSizes: sizeLists(16 * KIB) }),
    examples: [{ files: 12, appendSizes: [10, 64 * KIB, 10] }],
    async check({ storage }, { files, appendSizes }) {
      const useFile = async (file: number): Promise<void> => {
        const [name, chunks] = [`file-${file}`, payloads(appendSizes, file)];
        await put(storage, name, ...chunks);
        await Promise.all(upTo(2).map(() => expectFile(storage, name, ...chunks)));
      };
      await Promise.all(upTo(files).map(useFile));
    },
  }),
  clause({
    id: 'STORE-13',
    level: 'MUST',
    text: 'After a writer is closed, its `append` throws `CLOSED`. Closing it again does nothing.',
    reason: 'A late packet must not add bytes to a block that is already finalized.',
    async check({ storage }) {
      const writer = await storage.create('a');
      await writer.append(payload(5));
      await writer.close();
      await writer.close();
      await expectCode('append, after close,', () => writer.append(payload(1)), 'CLOSED');
      await expectFile(storage, 'a', payload(5));
    },
  }),
];
