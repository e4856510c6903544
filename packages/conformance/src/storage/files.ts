/* Writing files, and comparing what a storage holds with what it should. */
import type { Storage, StorageSpace } from '@howdah/contracts';
import { expectBytes, expectEqual, expectThat, show } from '../expect.js';
import { underClause } from '../problems.js';

/** A list of more names than this is not shown whole. */
const MAX_SHOWN_NAMES = 12;

/** Makes a file of these chunks, and closes it. */
export async function put(storage: Storage, name: string, ...chunks: Uint8Array[]): Promise<void> {
  const writer = await storage.create(name);
  for (const chunk of chunks) await writer.append(chunk);
  await writer.close();
}

/**
 * Makes a file for a clause about something else, which is then not blamed if that fails. It reads
 * the file too, so that any cache holds it.
 */
export function setUp(storage: Storage, name: string, ...chunks: Uint8Array[]): Promise<void> {
  return underClause('STORE-3', async () => {
    await put(storage, name, ...chunks);
    await expectFile(storage, name, ...chunks);
  });
}

/** Adds bytes to a file that exists, and closes it. */
export async function addTo(storage: Storage, name: string, data: Uint8Array): Promise<void> {
  const writer = await storage.append(name);
  await writer.append(data);
  await writer.close();
}

/** Expects a file to hold exactly these chunks. */
export async function expectFile(
  storage: Storage,
  name: string,
  ...chunks: Uint8Array[]
): Promise<void> {
  const bytes = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
  expectEqual(`size(${show(name)})`, await storage.size(name), bytes.length);
  const read = await storage.read(name, 0, bytes.length);
  const compare = (): void => expectBytes(`The file ${show(name)}`, read, bytes);
  // If a second read gives more, the bytes were stored, and it is `read` that is wrong.
  const isShort = read?.length < bytes.length && (await storage.read(name, read.length, 1)).length;
  await (isShort ? underClause('STORE-7', compare) : compare());
}

/** Expects a range of a file to be that range of `bytes`, which are all that the file should hold. */
export async function expectRange(
  storage: Storage,
  name: string,
  bytes: Uint8Array,
  offset: number,
  length: number,
): Promise<void> {
  const what = `read(${show(name)}, ${offset}, ${length})`;
  const expected = bytes.subarray(offset, offset + length);
  expectBytes(what, await storage.read(name, offset, length), expected);
}

/** Expects exactly these files. */
export async function expectNames(storage: Storage, names: Iterable<string>): Promise<void> {
  const [listed, expected] = [[...(await storage.list())].sort(), [...names].sort()];
  if (expected.length > MAX_SHOWN_NAMES) {
    const at = expected.findIndex((name, index) => name !== listed[index]);
    expectEqual('The number of names in list()', listed.length, expected.length);
    if (at >= 0) expectEqual(`Name ${at} of list(), sorted,`, listed[at], expected[at]);
  }
  expectEqual('list(), sorted,', listed, expected);
}

/** Resolves to what `space` gives, if those are numbers that STORE-22 allows. */
export function checkedSpace(storage: Storage): Promise<StorageSpace> {
  return underClause('STORE-22', async () => {
    const space = await storage.space();
    const { capacityBytes, freeBytes } = space;
    const areWhole = [capacityBytes, freeBytes].every(Number.isSafeInteger);
    const areInOrder = capacityBytes > 0 && freeBytes >= 0 && freeBytes <= capacityBytes;
    expectThat(
      areWhole && areInOrder,
      `space() should give integers with 0 <= freeBytes <= capacityBytes and a capacity above 0, but gives ${show(space)}.`,
    );
    return space;
  });
}
