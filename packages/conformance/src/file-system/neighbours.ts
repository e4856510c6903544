import { baseName } from '@howdah/contracts';
import { expectEqual } from '../expect.js';
import { payload, upTo } from '../payloads.js';
import { expectNames } from './expect-names.js';
import { expectHarmlessLateCalls, lateCalls } from './late-writer.js';
import { clause } from './subject.js';

/** Each would match some of the others, if it were taken for a prefix, a glob, a `LIKE` or a regular expression. */
const PATTERNS = ['a', 'a_b', 'a%', 'a.b', 'a*', 'a?b', '[a]', 'a+', '(a', 'a\\', '\u{1F680}'];
const BYSTANDERS = ['a-b', 'a0', 'ab', 'aa', 'b/a'];

/** What a change to one path must not do to others. */
export const neighbourClauses = [
  clause({
    id: 'FS-43',
    level: 'MUST',
    text: 'Listing, renaming or deleting a directory concerns all that is below it, and no path that only resembles its own. Names that differ in case, or in how an accent is composed, are different names, except on macOS.',
    reason:
      'A job may name its folders after its keys, and a clean-up of one must not remove another.',
    examples: [
      { names: PATTERNS, bystanders: BYSTANDERS },
      { names: ['out', '\u00E9'], bystanders: ['OUT', 'e\u0301'] },
    ],
    async check({ fs, at, put, fixture, expectFile, expectTree }, { names, bystanders }) {
      const all = [...names, ...bystanders];
      await Promise.all(all.map((name) => fs.mkdirs(at(name))));
      const listed = await fs.list(fixture.root);
      if (process.platform === 'darwin' && listed.length < all.length) return;
      // Children with the directory's own name, and with one that sorts after any other.
      const filesOf = (name: string): string[] => [baseName(at(name)), '\u{10FFFD}'];
      const treeOf = (name: string, place = name): string[] => [
        ...(place.includes('/') ? [`${place.split('/')[0]}/`] : []),
        `${place}/`,
        ...filesOf(name).map((file) => `${place}/${file}`),
      ];
      const paths = all.flatMap((name) => filesOf(name).map((file) => `${name}/${file}`));
      await Promise.all(paths.map((path) => put(path, Buffer.from(path))));
      const untouched = bystanders.flatMap((name) => treeOf(name));
      await expectTree(...untouched, ...names.flatMap((name) => treeOf(name)));

      // To `String.replace`, `$&` means the text that it has found.
      const moved = (name: string): string => `$& ${name}`;
      for (const name of names) await fs.rename(at(name), at(moved(name)));
      await expectTree(...untouched, ...names.flatMap((name) => treeOf(name, moved(name))));
      for (const name of names) {
        await expectFile(`${moved(name)}/${name}`, Buffer.from(`${name}/${name}`));
        await fs.rename(at(moved(name)), at(name));
      }
      for (const name of names) {
        const existed = await fs.delete(at(name), { recursive: true });
        expectEqual(`delete of ${name}`, existed, true);
        await fs.mkdirs(at(name));
      }
      await expectTree(...untouched, ...names.map((name) => `${name}/`));
    },
  }),
  clause({
    id: 'FS-44',
    level: 'MUST',
    text: 'Calls on different paths may run at the same time, and all take effect. Meanwhile `list` succeeds, and gives each child that is not being changed exactly once.',
    reason: 'The JobTracker lists a folder while attempts create, commit and delete theirs in it.',
    async check({ fs, at, put, trial, expectFile, expectTree }) {
      const numbers = upTo(12).map((index) => 10 + index);
      const staying = numbers.map((number) => `out/${number} stays`);
      await Promise.all(
        numbers.flatMap((number) =>
          ['goes/file', 'moves', 'stays'].map((name) =>
            put(`out/${number} ${name}`, payload(3, number)),
          ),
        ),
      );
      let isChanging = true;
      async function keepListing(): Promise<void> {
        for (let lists = 0; isChanging && lists < 40; lists++) {
          const paths = (await fs.list(at('out'))).map(({ path }) => path);
          const found = paths.filter((path) => path.endsWith(' stays'));
          expectNames('A listing during other calls', found, staying.map(at));
          await trial.pause();
        }
      }
      async function change(number: number): Promise<void> {
        await Promise.all([
          fs.delete(at(`out/${number} goes`), { recursive: true }),
          fs.rename(at(`out/${number} moves`), at(`out/${number} moved`)),
          put(`out/${number} new`, payload(3, number)),
        ]);
      }
      async function changeAll(): Promise<void> {
        await Promise.all(numbers.map(change));
        // Then one at a time, so that some come in the middle of a listing.
        for (const number of numbers) {
          await fs.rename(at(`out/${number} moved`), at(`out/${number} away`));
          await fs.rename(at(`out/${number} away`), at(`out/${number} moved`));
        }
      }
      const changing = changeAll().finally(() => (isChanging = false));
      await Promise.all([changing, keepListing(), keepListing()]);
      const made = numbers.flatMap((number) => [`out/${number} moved`, `out/${number} new`]);
      await expectTree('out/', ...staying, ...made);
      for (const [index, name] of made.entries())
        await expectFile(name, payload(3, numbers[index >> 1]));
    },
  }),
  clause({
    id: 'FS-45',
    level: 'MUST',
    text: "A directory can be deleted while a file in it is being written. The writer's later calls may succeed or fail, but do not bring back the directory or the file, and do not change what has been put at their paths since.",
    reason: "An attempt on a lost node may still be writing when its job's folder is removed.",
    examples: (Object.keys(lateCalls) as (keyof typeof lateCalls)[]).map((calls) => ({ calls })),
    check: (subject, { calls }) => expectHarmlessLateCalls(subject, calls),
  }),
];
