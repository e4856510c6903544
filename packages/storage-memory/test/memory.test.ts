import { storageSuite } from '@howdah/conformance';
import factory, { memory } from '@howdah/storage-memory';
import { expect, test, vi } from 'vitest';

storageSuite({
  test,
  factory: () => factory({ capacityBytes: 16 * 2 ** 20 }),
  strict: true,
  quick: true,
});

test('a crash loses unsynced bytes, and files that were never synced', async () => {
  const storage = memory({ capacityBytes: 100 });
  const edits = await storage.create('edits');
  await edits.append(Uint8Array.of(1, 2));
  await edits.sync();
  await edits.append(Uint8Array.of(3));
  await (await storage.create('block')).append(Uint8Array.of(4));

  const afterwards = await storage.crash();
  expect(await afterwards.list()).toEqual(['edits']);
  expect(await afterwards.read('edits', 0, 10)).toEqual(Uint8Array.of(1, 2));
  expect(await afterwards.space()).toEqual({ capacityBytes: 100, freeBytes: 98 });
});

test('the bytes copied grow in proportion to the bytes appended', async () => {
  const writer = await memory().create('a');
  const set = vi.spyOn(Uint8Array.prototype, 'set');
  for (let i = 0; i < 2000; i++) await writer.append(new Uint8Array(100));
  const copiedBytes = set.mock.calls.reduce((sum, [source]) => sum + source.length, 0);
  set.mockRestore();
  expect(copiedBytes).toBeGreaterThanOrEqual(200_000);
  expect(copiedBytes).toBeLessThanOrEqual(3 * 200_000);
});

test('it takes exactly its capacity', async () => {
  const writer = await memory({ capacityBytes: 4 }).create('a');
  await writer.append(new Uint8Array(4));
  await expect(writer.append(new Uint8Array(1))).rejects.toMatchObject({ code: 'STORAGE_FULL' });
});

test('the default capacities of a thousand nodes add up exactly', async () => {
  const { capacityBytes } = await memory().space();
  expect(Number.isSafeInteger(1000 * capacityBytes)).toBe(true);
});

test.each([-1, 1.5, NaN, Infinity])('a capacity of %d is refused', (capacityBytes) => {
  expect(() => memory({ capacityBytes })).toThrow(/capacityBytes must be a whole number/);
});

test.each([['café'], [42], [[1, 2]], [new ArrayBuffer(2)], [Uint16Array.of(300)], [undefined]])(
  'appending %o is refused, and the writer still works',
  async (value) => {
    const storage = memory();
    const writer = await storage.create('a');
    await expect(writer.append(value)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('new TextEncoder().encode'),
    });
    await writer.append(Buffer.of(7));
    await writer.close();
    expect(await storage.read('a', 0, 10)).toEqual(Uint8Array.of(7));
  },
);
