/*
 * The stages of the write pipeline, as marble diagrams. Each character is one millisecond. Small
 * letters are packets, in the order of the block, and capital letters are their acks.
 */
import { readFileSync } from 'node:fs';
import { readSettings } from '@howdah/contracts';
import { chunkChecksums } from '@howdah/io';
import { of, Subject, tap } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { batch, MAX_BATCH_BYTES, PacketAllocator } from '../src/client/batch.js';
import { MAX_QUEUED_PACKETS, PacketQueue } from '../src/client/packet-queue.js';
import { MAX_UNACKED_PACKETS, receiveBlock } from '../src/datanode/block-receiver.js';
import { hdfsSettings } from '../src/settings.js';
import { forward, processResponses } from '../src/transfer/stages.js';
import { inbox, marbles } from './support/marbles.js';

const BLOCK = { limitBytes: 100, chunkBytes: 1 };

/** Bytes `start` to `end` of a block whose byte number n is n. */
function packet(start, end, flush = undefined, buffer = Uint8Array.from(Array(100).keys())) {
  const data = buffer.subarray(start, end);
  return { offset: start, data, checksums: chunkChecksums(data, 1), flush };
}

/** Packets of two bytes. `z` is the block's last, and follows `b`. */
const packets = { a: packet(0, 2), b: packet(2, 4), c: packet(4, 6), z: packet(4, 6, 'last') };
const acks = {
  A: { offset: 2 },
  B: { offset: 4 },
  C: { offset: 6 },
  Z: { offset: 6 },
  F: { failedPosition: 2, reason: 'The disk is full.' },
};
const failure = (code, text, fields = {}) =>
  expect.objectContaining({ code, message: expect.stringContaining(text), ...fields });

describe('forward and processResponses', () => {
  function expectAcked({ hot, cold, expectObservable }, diagram, error = undefined) {
    const downstream = {
      position: 1,
      send: () => cold('-(x|)'),
      receiveAck: inbox(hot(diagram.acks, acks)),
    };
    const forwarded$ = hot(diagram.packets, packets).pipe(forward(downstream));
    expectObservable(forwarded$).toBe(diagram.forwarded, packets);
    const acked$ = forwarded$.pipe(processResponses(downstream));
    expectObservable(acked$).toBe(diagram.acked, packets, error);
  }

  // prettier-ignore
  test('forward without waiting for acks, and hold each packet until its own ack', marbles((run) =>
    expectAcked(run, {
      packets:   'a-b-c|',
      forwarded: '-a-b-(c|)',
      acks:      '------A---B-C',
      acked:     '------a---b-(c|)',
    }),
  ));

  // prettier-ignore
  test('fail the next node if it skips an ack', marbles((run) =>
    expectAcked(run, {
      packets:   'a-b-c',
      forwarded: '-a-b-c',
      acks:      '------A---C',
      acked:     '------a---#',
    }, failure('PIPELINE_FAILED', 'for offset 4, where the next packet ends, but the DataNode sent one for offset 6', { position: 1 })),
  ));

  // prettier-ignore
  test('fail the next node if it repeats an ack', marbles((run) =>
    expectAcked(run, {
      packets:   'a-b',
      forwarded: '-a-b',
      acks:      '------A-A',
      acked:     '------a-#',
    }, failure('PIPELINE_FAILED', 'sent one for offset 2', { position: 1 })),
  ));

  // prettier-ignore
  test('pass on the failure of a later node', marbles((run) =>
    expectAcked(run, {
      packets:   'a-b',
      forwarded: '-a-b',
      acks:      '----A-F',
      acked:     '----a-#',
    }, failure('PIPELINE_FAILED', 'The disk is full.', { position: 2 })),
  ));
});

describe("a DataNode's stages", () => {
  /** `write` is how one write to the disk goes. Without `downstream`, the node is the last. */
  function expectAcks({ hot, cold, expectObservable }, diagram, error = undefined, values = {}) {
    const [forwarded$, stored$] = [new Subject(), new Subject()];
    const upstream = {
      receive: inbox(hot(diagram.received, { ...packets, ...values })),
      send: () => of(undefined),
    };
    const replica = {
      write: (packet) => cold(diagram.write).pipe(tap(() => stored$.next(packet))),
    };
    const downstream = diagram.downstream && {
      position: 1,
      send: (packet) => of(forwarded$.next(packet)),
      receiveAck: inbox(hot(diagram.downstream, acks)),
    };
    expectObservable(forwarded$).toBe(diagram.forwarded ?? '', packets);
    expectObservable(stored$).toBe(diagram.stored, packets);
    const acks$ = receiveBlock(BLOCK, upstream, replica, downstream);
    expectObservable(acks$).toBe(diagram.acked, acks, error);
  }

  // prettier-ignore
  test('forward while they store, and wait for a slow disk before each ack (HDFS-5)', marbles((run) =>
    expectAcks(run, {
      write:      '----(x|)',
      received:   '-abz',
      forwarded:  '-abz',
      downstream: '--ABZ',
      stored:     '-----a---b---z',
      acked:      '-----A---B---(Z|)',
    }),
  ));

  // prettier-ignore
  test('wait for a slow next node before each ack (HDFS-5)', marbles((run) =>
    expectAcks(run, {
      write:      '-(x|)',
      received:   '-abz',
      forwarded:  '-abz',
      stored:     '--abz',
      downstream: '------A--B---Z',
      acked:      '------A--B---(Z|)',
    }),
  ));

  // prettier-ignore
  test('acknowledge no packet whose ack from the next node is wrong', marbles((run) =>
    expectAcks(run, {
      write:      '-(x|)',
      received:   '-abz',
      forwarded:  '-abz',
      stored:     '--abz',
      downstream: '------A--Z',
      acked:      '------A--#',
    }, failure('PIPELINE_FAILED', 'Expected an ack for offset 4', { position: 1 })),
  ));

  // prettier-ignore
  test('acknowledge nothing that the disk has failed to store', marbles((run) =>
    expectAcks(run, {
      write:      '----#',
      received:   '-ab',
      forwarded:  '-ab',
      downstream: '--AB',
      stored:     '',
      acked:      '-----#',
    }, 'error'),
  ));

  // prettier-ignore
  test('at the last node, store no packet whose checksums are wrong', marbles((run) =>
    expectAcks(run, {
      write:    '-(x|)',
      received: '-a--d',
      stored:   '--a',
      acked:    '--A-#',
    }, failure('CORRUPT_DATA', 'at offset 3'), { d: { ...packets.b, data: Uint8Array.of(2, 99) } }),
  ));

  // prettier-ignore
  test.each([
    ['a packet past the end of the block', { ...packets.b, offset: 99 }, 'ends at offset 101'],
    ['a stream that ends early', undefined, "before the block's last packet"],
  ])('refuse %s', (_, d, text) => marbles((run) =>
    expectAcks(run, {
      write:    '-(x|)',
      received: '-a--d',
      stored:   '--a',
      acked:    '--A-#',
    }, failure('PROTOCOL_ERROR', text), { d }),
  )());

  test('take only a few packets ahead of the acks, however fast they come (HDFS-9)', () => {
    let received = 0;
    const upstream = { receive: () => of(packet(received, ++received)), send: () => of(undefined) };
    const disk$ = new Subject();
    receiveBlock(BLOCK, upstream, { write: inbox(disk$) }).subscribe();
    expect(received).toBe(MAX_UNACKED_PACKETS);
    disk$.next('written');
    expect(received).toBe(MAX_UNACKED_PACKETS + 1);
  });
});

describe('batch', () => {
  const [first, second] = [0, 1].map(() => Uint8Array.from(Array(100).keys()));
  /** `a` to `e` lie in one buffer, and `f` and `g`, which is the last, in another. */
  const values = {
    ...Object.fromEntries(
      [...'abcde'].map((name, n) => [name, packet(n, n + 1, undefined, first)]),
    ),
    f: packet(5, 6, undefined, second),
    g: packet(6, 7, 'last', second),
    X: packet(3, 5),
    Y: packet(5, 7, 'last'),
  };

  // prettier-ignore
  test('delays no packet while the acks keep up', marbles(({ hot, expectObservable }) => {
    const packets$ = hot('a-b-c-d-e-f-g', values);
    const acked$ =   hot('---a-b-c-d-e-', values);
    const batches =      'a-b-c-d-e-f-(g|)';
    expectObservable(packets$.pipe(batch(acked$))).toBe(batches, values);
  }));

  // prettier-ignore
  test('joins the packets of one buffer that have waited for an ack', marbles(({ hot, expectObservable }) => {
    const packets$ = hot('abcdefg', values);
    const acked$ =   hot('---------a--b', values);
    const batches =      'abc------X--(Y|)';
    expectObservable(packets$.pipe(batch(acked$))).toBe(batches, values);
  }));

  test('copies no data, and joins as many packets as the manual says', () => {
    const { packetBytes } = readSettings(hdfsSettings, {});
    const [allocator, acked$, batches] = [new PacketAllocator(), new Subject(), []];
    const queued = Array.from({ length: MAX_QUEUED_PACKETS }, (_, n) => ({
      offset: n * packetBytes,
      data: allocator.allocate(packetBytes, MAX_QUEUED_PACKETS),
      checksums: new Uint8Array(0),
    }));
    of(...queued)
      .pipe(batch(acked$))
      .subscribe((joined) => batches.push(joined));
    for (const joined of batches) acked$.next(joined);

    expect(batches.map(({ data }) => data.length / packetBytes)).toEqual([1, 1, 1, 29, 32, 32, 32]);
    expect(batches.at(-1).data.buffer).toBe(queued.at(-1).data.buffer);
    const manual = readFileSync(new URL('../../../docs/hdfs-write.md', import.meta.url), 'utf8');
    expect(manual).toContain(`up to ${MAX_BATCH_BYTES / packetBytes} packets`);
    expect(manual).toContain(`${MAX_QUEUED_PACKETS} packets`);
    expect(manual).toContain(`${MAX_UNACKED_PACKETS} batches`);
  });

  test('needs memory for as many packets as are queued, from one packet to 2 MiB', () => {
    const packetsInBuffer = (sizeBytes, queued) =>
      new PacketAllocator().allocate(sizeBytes, queued).buffer.byteLength / sizeBytes;
    const lengths = [0, 1, 2, 3, 4, 5].map((queued) => packetsInBuffer(512 * 1024, queued));
    expect(lengths).toEqual([1, 1, 2, 3, 4, 4]);
    expect(packetsInBuffer(3 * 1024 * 1024, 5)).toBe(1);
  });
});

describe("the writer's queue", () => {
  const { signal } = new AbortController();
  function contentsOf(queue) {
    const contents = [];
    queue.packets$.subscribe((packet) => contents.push(packet));
    return contents;
  }

  test('gives a new pipeline the packets that have no ack, and then the new ones (HDFS-10)', async () => {
    const [queue, emptySync] = [new PacketQueue(), packet(4, 4, 'sync')];
    for (const next of [packets.a, packets.b, emptySync]) await queue.add(next, signal);
    queue.acknowledge(4);
    const contents = contentsOf(queue);
    await queue.add(packets.z, signal);
    expect(contents).toEqual([emptySync, packets.z]);
    queue.acknowledge(4);
    queue.acknowledge(6);
    expect(contentsOf(queue)).toEqual([]);
  });

  test('makes the writer wait while it is full (HDFS-9)', async () => {
    const [queue, stop] = [new PacketQueue(), AbortSignal.abort(new Error('It had to wait.'))];
    for (let n = 1; n < MAX_QUEUED_PACKETS; n++) await queue.add(packets.a, stop);
    await expect(queue.add(packets.a, stop)).rejects.toThrow('It had to wait.');
  });
});
