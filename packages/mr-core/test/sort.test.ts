import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byteOrder, compressionNamed, viewOf, writables } from '@howdah/io';
import { memoryScratch } from '../src/launcher/memory-scratch.js';
import { Arena } from '../src/sort/fast/arena.js';
import { CompressedReader, CompressedWriter } from '../src/sort/compressed-ifile.js';
import { IFileReader, IFileWriter } from '../src/sort/ifile.js';
import { FastKeyGroups } from '../src/sort/fast/key-groups.js';
import { LoserTree } from '../src/sort/fast/loser-tree.js';
import { passFactor } from '../src/sort/merger.js';
import { RecordQueue } from '../src/sort/fast/record-queue.js';
import { BYPASS_RECORDS, RepeatTrial, TRIAL_RECORDS } from '../src/sort/fast/repeat-trial.js';
import { RunReader } from '../src/sort/fast/run-reader.js';
import { MergeQueue } from '../src/sort/plain/merge-queue.js';
import { PlainKeyGroups } from '../src/sort/plain/key-groups.js';
import { Ring } from '../src/sort/fast/ring.js';
import { SortBuffer } from '../src/sort/fast/sort-buffer.js';
import { sortedPartitions } from '../src/sort/fast/sorted-partitions.js';

const order = { key: byteOrder, value: byteOrder };
// Few letters and a shared start, so that many keys tie on their first digits.
const field = fc
  .tuple(
    fc.constantFrom('', 'prefix-'),
    fc.string({ unit: fc.constantFrom('\0', 'a', '\xff'), maxLength: 5 }),
  )
  .map((parts) => parts.join(''));
const records = fc.array(fc.tuple(field, field), { maxLength: 400, size: 'max' });
const sorted = (pairs) =>
  pairs.toSorted(([a, x], [b, y]) => (a !== b ? (a < b ? -1 : 1) : x < y ? -1 : Number(x > y)));
const onePartition = { partitionCount: 1, partitioner: () => 0, order };
const latin1 = (text) => Buffer.from(text, 'latin1');

function drain(cursor) {
  const pairs = [];
  const text = (start, end) => Buffer.from(cursor.bytes.subarray(start, end)).toString('latin1');
  while (cursor.next()) {
    const pair = [text(cursor.keyStart, cursor.keyEnd), text(cursor.keyEnd, cursor.valueEnd)];
    for (let copy = 0; copy < cursor.copies; copy++) pairs.push(pair);
  }
  return pairs;
}

/** Tells whether the queue is now full. */
function enqueue(queue, [key, value], write = (field, out) => out.writeBytes(latin1(field))) {
  const out = queue.startRecord();
  write(key, out);
  const keyEnd = out.length;
  write(value, out);
  queue.endRecord(keyEnd);
  return queue.isFull;
}

/** A sort buffer that has been given `pairs`, all of which must fit. */
function filled(sizeBytes, pairs, write) {
  const buffer = new SortBuffer(new Arena(sizeBytes));
  const queue = new RecordQueue(sizeBytes);
  function move() {
    buffer.addFrom(queue);
    expect(queue.length).toBe(0);
  }
  for (const pair of pairs) if (enqueue(queue, pair, write)) move();
  move();
  return buffer;
}

async function writeSegments(scratch, segments, writerTo = (file) => new IFileWriter(file)) {
  const writer = writerTo(await scratch.create('file'));
  const extents = [];
  for (const segment of segments) {
    for (const [key, value] of segment) {
      writer.append(viewOf(latin1(key + value)), 0, key.length, key.length + value.length);
      if (writer.isFull) await writer.drain();
    }
    extents.push(writer.endSegment());
  }
  await writer.close();
  return extents;
}

test.each([
  ['radix', order],
  ['comparison', { key: { compare: byteOrder.compare }, value: { compare: byteOrder.compare } }],
])('the buffer and a %s sort give what filter and sort give', (_name, order) => {
  fc.assert(
    fc.property(records, fc.integer({ min: 1, max: 3 }), (pairs, count) => {
      const partitions = sortedPartitions(filled(1 << 16, pairs).seal(), {
        partitionCount: count,
        partitioner: (_bytes, start, end) => (end - start) % count,
        order,
      });
      expect(Array.from(partitions, drain)).toEqual(
        Array.from({ length: count }, (_, partition) =>
          sorted(pairs.filter(([key]) => key.length % count === partition)),
        ),
      );
    }),
  );
});

test('what a full buffer leaves in the queue goes into a later spill, once', () => {
  const sizes = fc.integer({ min: 15, max: 200 }).map((words) => 4 * words);
  fc.assert(
    fc.property(records, sizes, fc.constantFrom(0.3, Infinity), (pairs, sizeBytes, limit) => {
      const buffer = new SortBuffer(new Arena(sizeBytes));
      const queue = new RecordQueue(1 << 16);
      const spilled = [];
      function spill() {
        const sealed = buffer.seal();
        const [cursor] = sortedPartitions(sealed, onePartition);
        spilled.push(...drain(cursor));
        sealed.release();
      }
      function move() {
        for (buffer.addFrom(queue, limit); queue.length > 0; buffer.addFrom(queue, limit)) spill();
      }
      for (const pair of pairs) if (enqueue(queue, pair)) move();
      move();
      spill();
      expect(sorted(spilled)).toEqual(sorted(pairs));
    }),
  );
});

test('a buffer takes its full size only when it must, and loses nothing then, even in mid-spill', () => {
  const numbered = (from, count) => Array.from({ length: count }, (_, i) => [`${from + i}`, 'v']);
  const [early, late] = [numbered(0, 100), numbered(100, 5000)];
  const buffer = filled(1 << 20, early);
  const spill = buffer.seal();
  const [spilling] = sortedPartitions(spill, onePartition);
  expect(spill.arena.bytes.length).toBe(64 << 10);

  const queue = new RecordQueue(buffer.sizeBytes);
  for (const pair of [...late, ...late]) if (enqueue(queue, pair)) buffer.addFrom(queue);
  buffer.addFrom(queue);
  expect(spill.arena.bytes.length).toBe(1 << 20);
  expect(drain(spilling)).toEqual(sorted(early));
  const [rest] = sortedPartitions(buffer.seal(), onePartition);
  expect(drain(rest)).toEqual(sorted([...late, ...late]));
});

test('a buffer that has spilled looks for repeats again, whatever it held before', () => {
  const distinct = Array.from({ length: 2 * TRIAL_RECORDS }, (_, i) => [`${i}`, '']);
  const buffer = filled(32 << 20, distinct);
  buffer.seal().release();
  const queue = new RecordQueue(buffer.sizeBytes);
  for (let i = 0; i < 3; i++) enqueue(queue, ['w', '1']);
  buffer.addFrom(queue);
  expect(buffer.seal().entries).toHaveLength(1);
});

test('a repeated record takes no more room', () => {
  expect(filled(100, Array(1000).fill(['w', '1'])).seal().entries).toHaveLength(1);
});

test('the buffer stops looking for repeats among distinct records, and later looks again', () => {
  const repeats = BYPASS_RECORDS + TRIAL_RECORDS;
  function* pairs() {
    for (let i = 1; i <= TRIAL_RECORDS; i++) yield [i, 0];
    for (let i = 0; i < repeats; i++) yield [0, 0];
  }
  const { arena, entries } = filled(32 << 20, pairs(), writables.int.write).seal();
  expect(entries.length).toBe(TRIAL_RECORDS + BYPASS_RECORDS + 1);
  expect(entries.reduce((sum, entry) => sum + arena.count(entry), 0)).toBe(TRIAL_RECORDS + repeats);
});

test.each([
  ['numbers', false, 0.25, false],
  ['objects', true, 0.25, true],
  ['objects', true, 0.75, false],
])('among %s, a share of copies decides the trial', (_what, endsWithObject, share, bypasses) => {
  const trial = new RepeatTrial();
  expect(trial.shouldBypass({ length: TRIAL_RECORDS, endsWithObject })).toBe(false);
  trial.countDistinct((1 - share) * TRIAL_RECORDS);
  expect(trial.shouldBypass({ length: 1, endsWithObject })).toBe(bypasses);
});

test('the queue keeps its records when a codec reserves more room than it uses', () => {
  function write(field, out) {
    out.reserve(field === 'b' ? 10_000 : 0);
    out.writeBytes(latin1(field));
  }
  const pairs = [
    ['a', '1'],
    ['b', '2'],
    ['c', '3'],
  ];
  const [cursor] = sortedPartitions(filled(1 << 16, pairs, write).seal(), onePartition);
  expect(drain(cursor)).toEqual(pairs);
});

test('a record whose codec threw half way leaves nothing in the queue', () => {
  const queue = new RecordQueue(1 << 16);
  queue.startRecord().writeBytes(latin1('broken'));
  const out = queue.startRecord();
  out.writeBytes(latin1('kv'));
  queue.endRecord(out.length - 1);
  const buffer = new SortBuffer(new Arena(100));
  buffer.addFrom(queue);
  expect(Array.from(sortedPartitions(buffer.seal(), onePartition), drain)).toEqual([[['k', 'v']]]);
});

test('the ring never allocates bytes that are in use, and an empty one refuses nothing that fits', () => {
  fc.assert(
    fc.property(
      fc.array(fc.option(fc.integer({ min: 1, max: 50 }), { freq: 3 }), { size: 'medium' }),
      (steps) => {
        const ring = new Ring(50);
        const held = [];
        for (const size of steps) {
          if (size === null) {
            if (held.length > 0) ring.release(held.shift().position);
            continue;
          }
          const start = ring.allocate(size);
          if (held.length === 0) expect(start).toBe(0);
          if (start < 0) continue;
          expect(start + size).toBeLessThanOrEqual(50);
          expect(held.filter((piece) => piece.start < start + size && start < piece.end)).toEqual(
            [],
          );
          held.push({ start, end: start + size, position: ring.position });
        }
      },
    ),
    { numRuns: 500 },
  );
});

describe.each([
  ['plain', IFileReader, MergeQueue, PlainKeyGroups],
  ['fast', RunReader, LoserTree, FastKeyGroups],
])('the %s sorter', (_name, Reader, Merge, Groups) => {
  const open = (file, extent) => new Reader({ ...extent, file });

  async function groupsOf(pairs, codecs) {
    const scratch = memoryScratch();
    const [extent] = await writeSegments(scratch, [sorted(pairs)]);
    const progress = { tick() {} };
    return new Groups(open(scratch.open('file'), extent), {
      codecs,
      grouping: byteOrder,
      progress,
    });
  }

  test.each([
    ['mostly distinct', fc.array(records, { maxLength: 7 }), 30],
    [
      'mostly the same',
      fc.array(fc.array(fc.tuple(fc.constantFrom(...'abcd'), fc.constantFrom(...'12'))), {
        maxLength: 13,
        size: 'max',
      }),
      300,
    ],
  ])('merging segments of %s records gives what sorting them gives', async (_, input, numRuns) => {
    await fc.assert(
      fc.asyncProperty(input, async (segments) => {
        const scratch = memoryScratch();
        const extents = await writeSegments(scratch, segments.map(sorted));
        const readers = extents.map((extent) => open(scratch.open('file'), extent));
        expect(drain(new Merge(readers, order))).toEqual(sorted(segments.flat()));
      }),
      { numRuns },
    );
  });

  test('a run of copies comes back whole, across buffers and equal compressed blocks', async () => {
    const pairs = [['a', ''], ...Array(6000).fill(['b', 'v'.repeat(97)]), ['c', '']];
    const scratch = memoryScratch();
    const read = ([extent]) => open(scratch.open('file'), extent);
    expect(drain(read(await writeSegments(scratch, [pairs])))).toEqual(pairs);
    for (const name of ['deflate', 'snappy']) {
      const codec = compressionNamed(name, 'write');
      const [extent] = await writeSegments(
        scratch,
        [pairs],
        (file) => new CompressedWriter(file, codec),
      );
      expect(drain(new CompressedReader({ ...extent, file: scratch.open('file') }, codec))).toEqual(
        pairs,
      );
    }
  });

  test('copies of a record give each key all its values, and never the same object twice', async () => {
    const pair = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('', 'x', 'y'));
    const text = (bytes, start, end) => String.fromCharCode(...bytes.subarray(start, end));
    await fc.assert(
      fc.asyncProperty(fc.array(pair, { size: 'medium' }), fc.boolean(), async (pairs, isBoxed) => {
        const read = (...range) => (isBoxed ? [text(...range)] : text(...range));
        const groups = await groupsOf(pairs, { key: { read: text }, value: { read } });
        const seen = [];
        while (groups.nextKey()) {
          for (const value of groups.values())
            seen.push([groups.key(), isBoxed ? value.pop() : value]);
        }
        expect(seen).toEqual(sorted(pairs));
        expect(groups.keyCount).toBe(new Set(pairs.map(([key]) => key)).size);
        expect(groups.valueCount).toBe(pairs.length);
      }),
    );
  });

  test('values that are left unread are counted, and no later key gets them', async () => {
    const pair = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('', 'x', 'y'));
    const codec = {
      read: (bytes, start, end) => String.fromCharCode(...bytes.subarray(start, end)),
    };
    await fc.assert(
      fc.asyncProperty(fc.array(pair, { size: 'medium' }), fc.nat(5), async (pairs, wanted) => {
        const groups = await groupsOf(pairs, { key: codec, value: codec });
        while (groups.nextKey()) {
          const taken = [];
          const countBefore = groups.valueCount;
          while (groups.hasValue && taken.length < wanted)
            taken.push([groups.key(), groups.nextValue()]);
          expect(groups.valueCount).toBe(countBefore + taken.length);
          expect(taken).toEqual(
            sorted(pairs.filter(([key]) => key === groups.key())).slice(0, wanted),
          );
        }
        expect(groups.keyCount).toBe(new Set(pairs.map(([key]) => key)).size);
        expect(groups.valueCount).toBe(pairs.length);
      }),
    );
  });

  test("records larger than the reader's buffer come back whole", async () => {
    const scratch = memoryScratch();
    const pairs = [10, 700_000, 262_130, 3, 1_500_000, 0].map((length, i) => [
      `k${i}`,
      'v'.repeat(length),
    ]);
    const [extent] = await writeSegments(scratch, [pairs]);
    expect(drain(open(scratch.open('file'), extent))).toEqual(pairs);
  });

  test('a flipped bit anywhere in a segment is an error (MR-22)', async () => {
    const scratch = memoryScratch();
    const [extent] = await writeSegments(scratch, [
      [
        ['key', 'value'],
        ['more', 'x'],
      ],
    ]);
    for (let at = 0; at < extent.sizeBytes; at++) {
      const file = scratch.open('file');
      const flipping = {
        ...file,
        read(into, offset) {
          file.read(into, offset);
          into[at - offset] ^= 0x10;
        },
      };
      expect(() => drain(open(flipping, extent))).toThrow(/checksum/);
    }
  });
});

test('40 segments at factor 10 are merged 4, 10, 10 and 10 at a time', () => {
  const passes = [];
  for (let left = 40; left > 10; left -= passes.at(-1) - 1) passes.push(passFactor(left, 10));
  expect(passes).toEqual([4, 10, 10, 10]);
});
