import { existsSync, mkdirSync } from 'node:fs';
import { payload } from '../payloads.js';
import { expectCode, expectThat, show } from '../expect.js';
import { expectFile, expectNames, put } from './files.js';
import { clause, hasLocation } from './subject.js';

/** Longer than the path of a Unix socket may be. */
const LONG = `${'x'.repeat(100)}/${'y'.repeat(100)}`;

/** The folders that a storage may be given. */
export const locationClause = clause<{ folders: string[]; exist?: boolean }>({
  id: 'STORE-44',
  level: 'MUST',
  text: 'Any folder can be a location: an empty one, one whose parent does not exist yet, one with a long path, and one with spaces, quotes or other signs in its name. Storages at different locations share no files and no lock.',
  reason: "Users choose a cluster's folder, and each daemon gets a folder inside it.",
  needs: hasLocation,
  examples: [
    { folders: ['empty', 'empty/../beside'], exist: true },
    { folders: ['datanode-1', 'datanode-10', 'a/b/datanode-1', 'ends-with/', 'a..', '..a'] },
    { folders: ['My Files', 'My%20Files', `Jo's "data" $x`, 'é 日本', 'a#b?c=d&e', '[a]*{b,c};'] },
    { folders: [`${LONG}/1`, `${LONG}/2`] },
  ],
  async check({ open, newLocation }, { folders, exist }) {
    const parent = newLocation();
    const locations = folders.map((folder) => `${parent}/${folder}`);
    for (const location of exist ? locations : []) mkdirSync(location, { recursive: true });
    const holders = [];
    for (const [index, location] of locations.entries()) {
      const storage = await open({ location });
      await storage.lock();
      await expectNames(storage, []);
      await put(storage, 'a', payload(5, index));
      const second = await open({ location });
      await expectCode(`A second lock of ${show(location)}`, () => second.lock(), 'STORAGE_LOCKED');
      await second.close();
      holders.push(storage);
    }
    for (const storage of holders) await storage.close();

    for (const [index, location] of locations.entries()) {
      // A simulated disk makes no folders at all.
      const isThere = existsSync(location) || !existsSync(parent);
      expectThat(isThere, `The data should be in ${show(location)}, but there is no such folder.`);
      const storage = await open({ location });
      await storage.lock();
      await expectNames(storage, ['a']);
      await expectFile(storage, 'a', payload(5, index));
    }
  },
});
