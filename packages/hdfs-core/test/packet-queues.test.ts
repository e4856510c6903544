import { expect, test } from 'vitest';
import { PacketQueues } from '../src/client/packet-queues.js';

const { signal } = new AbortController();

test('packets that have waited in one buffer travel as one, and go again after a failure', async () => {
  const queues = new PacketQueues();
  const [first, second] = [Uint8Array.of(1, 2, 3, 4), Uint8Array.of(5, 6, 7, 0)];
  const packets = [
    { offset: 0, data: first.subarray(0, 2), checksums: Uint8Array.of(10) },
    { offset: 2, data: first.subarray(2), checksums: Uint8Array.of(11) },
    { offset: 4, data: second.subarray(0, 2), checksums: Uint8Array.of(12) },
    { offset: 6, data: second.subarray(2, 3), checksums: Uint8Array.of(13), flush: 'last' },
  ];
  for (const packet of packets) await queues.add(packet, signal);
  const sent = async () => {
    const batches = [];
    for await (const batch of queues.toSend(signal)) batches.push(batch);
    return batches;
  };
  const batches = [
    { offset: 0, data: first, checksums: Uint8Array.of(10, 11) },
    { offset: 4, data: Uint8Array.of(5, 6, 7), checksums: Uint8Array.of(12, 13), flush: 'last' },
  ];
  expect(await sent()).toEqual(batches);
  expect(queues.acknowledge()).toBe(packets[1]);
  queues.rewind();
  expect(await sent()).toEqual(batches.slice(1));
  queues.acknowledge();
  await queues.drained(signal);
});

test('a batch is as long as the backlog, from one packet to 2 MiB', async () => {
  const queues = new PacketQueues();
  const lengths = [];
  for (let offset = 0; offset < 7; offset++) {
    lengths.push(queues.batchLength(512 * 1024));
    await queues.add({ offset, data: Uint8Array.of(0), checksums: Uint8Array.of(0) }, signal);
  }
  expect(lengths).toEqual([1, 1, 2, 3, 4, 4, 4]);
  expect(queues.batchLength(3 * 1024 * 1024)).toBe(1);
});
