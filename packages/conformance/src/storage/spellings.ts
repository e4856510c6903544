import { existsSync, symlinkSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { expectCode, show } from '../expect.js';
import { payload } from '../payloads.js';
import { setUp } from './files.js';
import { openLocked, type StorageSubject } from './subject.js';

/** Expects all paths that lead to the same files to lead to the same lock. */
export async function expectOneLockForAllPaths(subject: StorageSubject): Promise<void> {
  const location = subject.newLocation();
  const first = await openLocked(subject, location);
  await setUp(first, 'a', payload(5));
  await first.close();
  // A simulated disk makes no folders at all.
  if (!existsSync(location)) return;

  const [parent, name] = [dirname(location), basename(location)];
  symlinkSync(location, `${parent}/link`);
  symlinkSync(parent, `${parent}/parent`);
  const paths = [
    ...[`${location}/`, `${location}/../${name}`, relative('.', location)],
    ...[`${parent}/link`, `${parent}/parent/${name}`],
  ];
  for (const path of paths) {
    const holder = await openLocked(subject, path);
    if ((await holder.list()).includes('a')) {
      const other = await subject.open({ location });
      const what = `lock of ${show(location)}, while it is held as ${show(path)},`;
      await expectCode(what, () => other.lock(), 'STORAGE_LOCKED');
      await other.close();
    }
    await holder.close();
  }
}
