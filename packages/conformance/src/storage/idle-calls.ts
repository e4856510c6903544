/* The calls that are refused, or find nothing to do. They take the paths that a storage's author tries least. */
import type { Storage } from '@howdah/contracts';
import { expectBytes, expectCode, type Calls } from '../expect.js';
import { underClause } from '../problems.js';
import { callsOnExisting } from './method-calls.js';

const NO_BYTES = new Uint8Array(0);

/** Calls that are refused or give no bytes, given a locked storage and a closed file of `sizeBytes`. */
export function emptyCalls(storage: Storage, name: string, sizeBytes: number): Calls {
  const refused = (code: Parameters<typeof expectCode>[2], calls: Calls): Calls =>
    Object.fromEntries(
      Object.entries(calls).map(([what, call]) => [what, () => expectCode(what, call, code)]),
    );
  const readNothing = (offset: number, length: number) => async () =>
    expectBytes(`A read at ${offset}`, await storage.read(name, offset, length), NO_BYTES);
  return {
    ...refused('NOT_FOUND', {
      ...callsOnExisting(storage, 'missing'),
      'a rename of a missing file onto another': () => storage.rename('missing', name),
    }),
    ...refused('ALREADY_EXISTS', { 'a create of a file that exists': () => storage.create(name) }),
    ...refused('INVALID_ARGUMENT', {
      'a truncate past the end': () => storage.truncate(name, sizeBytes + 1),
      'a read at a negative offset': () => storage.read(name, -1, 1),
      'a rename to a name that is not allowed': () => storage.rename(name, 'a/b'),
    }),
    'a read at the end': readNothing(sizeBytes, 1),
    'a read past the end': readNothing(sizeBytes + 1, 1),
    'a read of no bytes': readNothing(0, 0),
  };
}

/** As {@link emptyCalls}, but these cost more: most succeed without a change, and may still sync. */
export function idleCalls(storage: Storage, name: string, sizeBytes: number): Calls {
  return {
    'a rename to the same name': () => underClause('STORE-18', () => storage.rename(name, name)),
    'a truncate to the same size': () => storage.truncate(name, sizeBytes),
    'a delete of a missing file': () => storage.delete('missing'),
    'a refused lock': () => expectCode('A second lock', () => storage.lock(), 'STORAGE_LOCKED'),
    'a writer that adds nothing, and is used after its close': async () => {
      const writer = await storage.append(name);
      await writer.append(NO_BYTES);
      await writer.close();
      await writer.close();
      await expectCode("A closed writer's append", () => writer.append(Uint8Array.of(1)), 'CLOSED');
    },
    'list, size and space': () =>
      Promise.all([storage.list(), storage.size(name), storage.space()]),
  };
}
