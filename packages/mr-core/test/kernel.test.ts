import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { autoKey, autoValue, byteOrder, ByteWriter, writables } from '@howdah/io';
import { memoryScratch } from '../src/launcher/memory-scratch.js';
import { COUNT } from '../src/sort/fast/entry.js';
import {
  FastSorter,
  KERNEL_MERGE_BYTES,
  KERNEL_SPLIT_BYTES,
} from '../src/sort/fast/fast-sorter.js';
import { KernelBuffer } from '../src/sort/fast/kernel/kernel-buffer.js';
import { KernelMerge } from '../src/sort/fast/kernel/kernel-merge.js';
import { RowCursor } from '../src/sort/fast/kernel/row-cursor.js';
import { LoserTree } from '../src/sort/fast/loser-tree.js';
import { RecordQueue } from '../src/sort/fast/record-queue.js';
import { RunReader } from '../src/sort/fast/run-reader.js';
import { sortedPartitions } from '../src/sort/fast/sorted-partitions.js';
import { IFileReader, IFileWriter } from '../src/sort/ifile.js';

const MIB = 1 << 20;

/** How a field of Latin-1 text is stored, for each order that the kernel knows. */
const raw = {
  order: byteOrder,
  write: (text, out) => out.writeBytes(Buffer.from(text, 'latin1')),
  read: (bytes, start, end) => Buffer.from(bytes.subarray(start, end)).toString('latin1'),
};
const withLength = {
  order: writables.text.order,
  write: (text, out) => writables.textBytes.write(Buffer.from(text, 'latin1'), out),
  read: (...range) => Buffer.from(writables.textBytes.read(...range)).toString('latin1'),
};
const kind = fc.constantFrom(raw, withLength);
const kinds = fc.tuple(kind, kind);
const RAW = [raw, raw];
const orderOf = ([key, value]) => ({ key: key.order, value: value.order });

// Shared starts that end around the edges of a digit, a word and a one-byte length.
const field = fc
  .tuple(
    fc.constantFrom(0, 0, 7, 10, 11, 21, 126, 300),
    fc.string({ unit: fc.constantFrom('\0', 'a', '\x80', '\xff'), maxLength: 3 }),
  )
  .map(([shared, end]) => 'p'.repeat(shared) + end);
const pairsOf = (maxLength) => fc.array(fc.tuple(field, field), { maxLength, size: 'max' });
const compare = (a, b) => (a < b ? -1 : Number(a > b));
const sorted = (pairs) => pairs.toSorted(([a, x], [b, y]) => compare(a, b) || compare(x, y));

/** A cursor's records. What it claims to know about neighbouring keys must be true. */
function drain(cursor, [key, value] = RAW) {
  const pairs = [];
  for (let wasLastOfKey = false; cursor.next(); wasLastOfKey = cursor.isLastOfKey) {
    const { bytes, keyStart, keyEnd, valueEnd } = cursor;
    const pair = [key.read(bytes, keyStart, keyEnd), value.read(bytes, keyEnd, valueEnd)];
    if (cursor.repeatsKey !== undefined)
      expect(pair[0] === pairs.at(-1)[0]).toBe(cursor.repeatsKey);
    if (wasLastOfKey) expect(pair[0]).not.toBe(pairs.at(-1)[0]);
    for (let copy = 0; copy < cursor.copies; copy++) pairs.push(pair);
  }
  return pairs;
}

function fill(buffer, pairs, [key, value] = RAW, count = 1) {
  const queue = new RecordQueue(buffer.sizeBytes);
  for (const [i, pair] of pairs.entries()) {
    const out = queue.startRecord();
    key.write(pair[0], out);
    const keyEnd = out.length;
    value.write(pair[1], out);
    queue.endRecord(keyEnd);
    queue.words[(queue.bounds[queue.length - 1] >> 2) + COUNT] = count;
    if (queue.isFull || i === pairs.length - 1) buffer.addFrom(queue);
  }
  return queue;
}

function cursorOver(records, order = orderOf(RAW)) {
  const [cursor] = sortedPartitions(records, { partitionCount: 1, partitioner: () => 0, order });
  return cursor;
}

async function written(write) {
  const file = new ByteWriter();
  const writer = new IFileWriter({ write: async (data) => file.writeBytes(data) });
  write(writer);
  writer.endSegment();
  await writer.drain();
  return { bytes: file.written(), records: writer.records };
}

async function segmentOf(pairs, [key, value] = RAW) {
  const { bytes } = await written((writer) => {
    for (const pair of sorted(pairs)) {
      const out = new ByteWriter();
      key.write(pair[0], out);
      const keyEnd = out.length;
      value.write(pair[1], out);
      writer.append(out.view, 0, keyEnd, out.length);
    }
  });
  return bytes;
}

async function inFile(bytes) {
  const scratch = memoryScratch();
  const file = await scratch.create('segment');
  await file.write(bytes);
  await file.close();
  return { file: scratch.open('segment'), offset: 0, sizeBytes: bytes.length };
}

test('the saved kernel is what its source compiles to', async () => {
  const script = fileURLToPath(new URL('../../../scripts/build-kernel.js', import.meta.url));
  const checking = promisify(execFile)(process.execPath, [script, '--check']);
  await expect(checking).resolves.toMatchObject({ stderr: '' });
}, 120_000);

describe('a buffer in a kernel', () => {
  test('sorts by key and then by value, however often it is used', () => {
    const buffer = KernelBuffer.of(4 * MIB);
    fc.assert(
      fc.property(kinds, pairsOf(1500), (stored, pairs) => {
        fill(buffer, pairs, stored);
        const records = buffer.seal();
        expect(records.entries.length).toBe(new Set(pairs.map((pair) => `${pair}`)).size);
        const cursor = cursorOver(records, orderOf(stored));
        expect(cursor).toBeInstanceOf(RowCursor);
        expect(drain(cursor, stored)).toEqual(sorted(pairs));
        records.release();
      }),
      { numRuns: 40 },
    );
  });

  test('fills to its last entry, takes no more, and takes none while it is spilled', () => {
    const buffer = KernelBuffer.of(MIB);
    const pairs = Array.from({ length: 26_215 }, (_, i) => [`${(i * 7919) % 13_108}`, `${i}`]);
    expect(fill(buffer, pairs).length).toBe(0);
    expect(buffer.fullness).toBe(1);
    expect(fill(buffer, [['one', 'more']]).length).toBe(1);
    const records = buffer.seal();
    expect(fill(buffer, [['one', 'more']]).length).toBe(1);
    expect(drain(cursorOver(records))).toEqual(sorted(pairs));
    records.release();
    expect(fill(buffer, [['one', 'more']]).length).toBe(0);
  });

  test('sorts keys that differ only after a megabyte, and works again after it has shrunk', () => {
    const buffer = KernelBuffer.of(8 * MIB);
    buffer.shrink();
    const pairs = ['b', '', 'a'].map((end) => ['x'.repeat(MIB) + end, '']);
    fill(buffer, pairs);
    expect(drain(cursorOver(buffer.seal())).map(([key]) => key.slice(MIB))).toEqual(['', 'a', 'b']);
  });

  test('never lets a count overflow', () => {
    const buffer = KernelBuffer.of(MIB);
    fill(buffer, Array(5).fill(['a', 'b']), RAW, 2 ** 30 - 1);
    const counts = [];
    for (const cursor = cursorOver(buffer.seal()); cursor.next();) counts.push(cursor.copies);
    expect(counts).toEqual([2 ** 31 - 2, 2 ** 31 - 2, 2 ** 30 - 1]);
  });

  test('leaves an order that it does not know to JavaScript', () => {
    const buffer = KernelBuffer.of(MIB);
    fill(
      buffer,
      [...'bac'].map((key) => [key, '']),
    );
    const backwards = { compare: (...keys) => -byteOrder.compare(...keys) };
    const cursor = cursorOver(buffer.seal(), { key: backwards, value: byteOrder });
    expect(drain(cursor).map(([key]) => key)).toEqual(['c', 'b', 'a']);
  });
});

describe('a merge in a kernel', () => {
  const segments = fc.array(pairsOf(200), { minLength: 1, maxLength: 7 });
  // With the smaller windows, some record does not fit, and JavaScript does the rest.
  const windowBytes = fc.constantFrom(16, 400, 700, 65_536);

  async function mergeOf(runs, stored, window) {
    const bytes = await Promise.all(runs.map((pairs) => segmentOf(pairs, stored)));
    const places = await Promise.all(bytes.map((one, i) => (i % 2 ? inFile(one) : one)));
    const readers = places.map((place) => new RunReader(place));
    return KernelMerge.of(readers, orderOf(stored), window);
  }

  test('gives every record in order', () =>
    fc.assert(
      fc.asyncProperty(kinds, segments, windowBytes, async (stored, runs, window) => {
        const merge = await mergeOf(runs, stored, window);
        expect(drain(merge, stored)).toEqual(sorted(runs.flat()));
        expect(merge.next()).toBe(false);
      }),
      { numRuns: 60 },
    ));

  test('copies runs of records as a writer would encode them', () =>
    fc.assert(
      fc.asyncProperty(kinds, segments, windowBytes, async (stored, runs, window) => {
        // More copies than the kernel encodes at once.
        const all = [...runs, Array(300).fill(['many', 'v'.repeat(300)])];
        const merge = await mergeOf(all, stored, window);
        const { bytes, records } = await written((writer) => {
          for (; merge.next(); merge.copyRunTo(writer))
            for (let copy = 0; copy < merge.copies; copy++)
              writer.append(merge.view, merge.keyStart, merge.keyEnd, merge.valueEnd);
        });
        expect(Buffer.compare(bytes, await segmentOf(all.flat(), stored))).toBe(0);
        expect(records).toBe(all.flat().length);
      }),
      { numRuns: 30 },
    ));

  test('finds any damage to a file', async () => {
    const pairs = Array.from({ length: 40_000 }, (_, i) => [`key ${i}`, 'value']);
    const whole = await segmentOf(pairs, [withLength, withLength]);
    const damage = [fc.nat(whole.length - 1), fc.integer({ min: 1, max: 255 })];
    await fc.assert(
      fc.asyncProperty(...damage, async (at, bits) => {
        const bytes = whole.slice();
        bytes[at] ^= bits;
        const readers = [new RunReader(await inFile(bytes)), new RunReader(whole)];
        const merge = KernelMerge.of(readers, orderOf([withLength, withLength]));
        expect(() => {
          while (merge.next());
        }).toThrow(expect.objectContaining({ code: 'CORRUPT_DATA' }));
      }),
      { numRuns: 100 },
    );
  });
});

describe('the fast sorter', () => {
  const large = () => segmentOf([['a', 'v'.repeat(KERNEL_MERGE_BYTES)]]);
  const mergeOf = (bytes, order = orderOf(RAW), Reader = RunReader) =>
    new FastSorter().merge([new Reader(bytes)], order);

  test('merges in a kernel only large segments, in an order that it knows', async () => {
    expect(mergeOf(await large())).toBeInstanceOf(KernelMerge);
    expect(mergeOf(await segmentOf([['a', 'b']]))).toBeInstanceOf(LoserTree);
    expect(mergeOf(await large(), orderOf(RAW), IFileReader)).toBeInstanceOf(LoserTree);
    for (const part of ['key', 'exactKey', 'value']) {
      const order = { ...orderOf(RAW), [part]: writables.int.order };
      expect(mergeOf(await large(), order)).toBeInstanceOf(LoserTree);
    }
  });

  test.each([
    ['in a kernel', MIB, KERNEL_SPLIT_BYTES],
    ['of a small map', MIB, 0],
    ['that is too large for a kernel', 600 * MIB, KERNEL_SPLIT_BYTES],
  ])(
    'gives the next map the same buffer, if it is one %s',
    async (_what, bufferBytes, inputBytes) => {
      const sorter = new FastSorter();
      const context = {
        bufferBytes,
        inputBytes,
        spillFraction: 0.8,
        codecs: { key: autoKey, value: autoValue },
        outputBytes: { increment() {} },
        spills: { count: 1, finish() {} },
      };
      const first = sorter.collector(context);
      await first.close();
      expect(sorter.collector(context).buffer === first.buffer).toBe(true);
    },
  );

  test.each([
    ['without a kernel', 0, undefined, true],
    ['with a kernel', KERNEL_SPLIT_BYTES, undefined, false],
    ['with a kernel, and a threshold of its own', KERNEL_SPLIT_BYTES, 0.8, true],
  ])('at 90%% full, is due to spill or not, %s', (_what, inputBytes, spillFraction, isDue) => {
    const collector = new FastSorter().collector({
      ...{
        codecs: { key: writables.text, value: writables.text },
        outputBytes: { increment() {} },
      },
      ...{ inputBytes, bufferBytes: MIB, spillFraction },
    });
    for (let i = 0; i < 45 && !collector.isFull; i++)
      collector.collect(`${i}`, 'v'.repeat(MIB / 50));
    expect(collector.isFull).toBe(isDue);
  });

  test.each([
    [2, 1],
    [10_000, 2],
  ])('across a reduce of %i maps, starts %i kernels', async (maps, kernels) => {
    const sorter = new FastSorter();
    const start = vi.spyOn(KernelBuffer, 'of');
    onTestFinished(() => start.mockRestore());
    for (let job = 0; job < 2; job++) {
      const collector = sorter.collector({
        ...{ codecs: { key: writables.text, value: writables.text }, order: orderOf(RAW) },
        ...{ inputBytes: KERNEL_SPLIT_BYTES, bufferBytes: MIB, spillFraction: 0.8 },
        outputBytes: { increment() {} },
        spills: { async write() {}, async finish() {} },
      });
      collector.collect('key', 'v'.repeat(10_000));
      await collector.close();
      sorter.makeRoomForReduce(maps);
    }
    expect(start).toHaveBeenCalledTimes(kernels);
  });

  test.each([
    ['has no WebAssembly', undefined],
    [
      'cannot reserve its addresses',
      {
        Module: WebAssembly.Module,
        Memory: function () {
          throw new RangeError('WebAssembly.Memory(): could not allocate memory');
        },
      },
    ],
  ])('does without a kernel in a process that %s', async (_what, standIn) => {
    const bytes = await large();
    vi.stubGlobal('WebAssembly', standIn);
    try {
      expect(KernelBuffer.of(MIB)).toBeUndefined();
      expect(mergeOf(bytes)).toBeInstanceOf(LoserTree);
    } finally {
      vi.unstubAllGlobals();
    }
  });
});
