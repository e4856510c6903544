/* A storage that is opened while another holds the lock, and takes the lock later. */
import type { Storage } from '@howdah/contracts';
import { expectEqual, expectThat, show } from '../expect.js';
import { MIB, payload } from '../payloads.js';
import { underClause } from '../problems.js';
import { addTo, expectFile, expectNames, put, setUp } from './files.js';
import { clause, hasLocation, isSmall, openLocked, type StorageSubject } from './subject.js';

const OLD_NAMES = ['grown', 'cut', 'moved', 'deleted'];

/** What the first holder leaves. */
const filesLeft = (newBytes: number): Map<string, Uint8Array> =>
  new Map([
    ['grown', payload(9)],
    ['cut', payload(2)],
    ['target', payload(5)],
    ['new', payload(newBytes, 1)],
  ]);

/** Resolves to a storage that was opened before the last holder changed every file, and now has the lock. */
async function takeOver(
  subject: StorageSubject,
  location: string,
  newBytes: number,
): Promise<{ next: Storage; freeBytes: number }> {
  const holder = await openLocked(subject, location);
  for (const name of OLD_NAMES) await setUp(holder, name, payload(5));
  const next = await subject.open({ location });
  await Promise.allSettled([next.lock()]);
  await addTo(holder, 'grown', payload(9).subarray(5));
  await holder.truncate('cut', 2);
  await holder.rename('moved', 'target');
  await holder.delete('deleted');
  await put(holder, 'new', payload(newBytes, 1));
  const { freeBytes } = await holder.space();
  await holder.close();
  await underClause('STORE-29', () => next.lock());
  return { next, freeBytes };
}

async function expectFiles(storage: Storage, files: Map<string, Uint8Array>): Promise<void> {
  await expectNames(storage, files.keys());
  for (const [name, bytes] of files) await expectFile(storage, name, bytes);
}

/** Expects a storage that locks late to agree with itself, and to undo nothing of the last holder's. */
export async function expectNothingUndone(subject: StorageSubject): Promise<void> {
  const location = subject.newLocation();
  const { next } = await takeOver(subject, location, 7);
  const files = filesLeft(7);
  await underClause('STORE-21', async () => {
    const listed = await next.list();
    for (const name of new Set([...OLD_NAMES, ...files.keys()])) {
      const [size] = await Promise.allSettled([next.size(name)]);
      const what = `After a late lock, whether list() names ${show(name)}, going by its size(),`;
      expectEqual(what, listed.includes(name), size.status === 'fulfilled');
    }
  });
  await put(next, 'last', payload(5, 2));
  await next.close();
  await expectFiles(await openLocked(subject, location), files.set('last', payload(5, 2)));
}

/** What a storage sees once it has the lock. */
export const handoverClause = clause({
  id: 'STORE-55',
  level: 'SHOULD',
  text: 'Once `lock` has succeeded, a storage sees the files and the free space that the last holder left, even if it was opened before that holder closed.',
  reason:
    'A daemon may start while the last one is stopping. What its factory loaded is then out of date.',
  needs: hasLocation,
  async check(subject) {
    const { next, freeBytes } = await takeOver(subject, subject.newLocation(), MIB);
    await expectFiles(next, filesLeft(MIB));
    if (!(await isSmall.isDeclaredBy(subject))) return;
    const found = (await next.space()).freeBytes;
    const problem = `The free bytes should be about ${freeBytes}, as the last holder left them, but are ${found}.`;
    expectThat(Math.abs(found - freeBytes) < MIB / 2, problem);
  },
});
