import { STORAGE_NAME } from '@howdah/contracts';
import fc from 'fast-check';
import { expectCodes, expectThat, isSameBytes, show, Violation } from '../expect.js';
import { KIB, payload, upTo } from '../payloads.js';
import { callsOnExisting, callsOnName, clause, expectFile, expectNames, put } from './subject.js';

type Step =
  | { append: string; sizeBytes: number }
  | { halve: string }
  | { rename: string; to: string }
  | { delete: string };

const someName = fc.constantFrom('a', 'b', 'a.meta');
const steps = fc.array<Step>(
  fc.oneof(
    fc.record({ append: someName, sizeBytes: fc.nat(100) }),
    fc.record({ halve: someName }),
    fc.record({ rename: someName, to: someName }),
    fc.record({ delete: someName }),
  ),
  { maxLength: 20, size: 'max' },
);

/** Naming, renaming, deleting and listing files. */
export const nameClauses = [
  clause({
    id: 'STORE-14',
    level: 'MUST',
    text: 'Every name that matches `STORAGE_NAME` can be used, and different names are different files.',
    reason: 'Daemons may choose any such name, so the storage cannot reserve one for itself.',
    given: fc.record({ names: fc.uniqueArray(fc.stringMatching(STORAGE_NAME), { maxLength: 3 }) }),
    examples: [
      { names: ['constructor', '__proto__', 'lock', 'in_use.lock', 'a', 'a.tmp', 'a.', 'a..b'] },
      { names: ['-', '0', '00', 'x'.repeat(199), 'x'.repeat(200)] },
    ],
    async check({ storage }, { names }) {
      await storage.lock();
      for (const [index, name] of names.entries()) await put(storage, name, payload(4, index));
      await expectNames(storage, names);
      for (const [index, name] of names.entries())
        await expectFile(storage, name, payload(4, index));
    },
  }),
  clause({
    id: 'STORE-15',
    level: 'MUST',
    text: 'Every method throws `INVALID_ARGUMENT` for any other name.',
    reason: 'A name must never refer to a file outside the storage, or work on only some storages.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      for (const name of ['A', '.a', 'a/b', 'b/../a', 'a b', 'a\n', 'é', 'x'.repeat(201), '']) {
        const renameTo = { [`rename('a', ${show(name)})`]: () => storage.rename('a', name) };
        await expectCodes({ ...callsOnName(storage, name), ...renameTo }, 'INVALID_ARGUMENT');
      }
      await expectNames(storage, ['a']);
    },
  }),
  clause({
    id: 'STORE-16',
    level: 'MUST',
    text: '`append`, `read`, `size`, `truncate` and `rename` throw `NOT_FOUND` for a missing file, and change nothing.',
    reason: 'A lost block must be reported, and not served as an empty one.',
    async check({ storage }) {
      await put(storage, 'other', payload(5));
      await expectCodes(callsOnExisting(storage, 'missing'), 'NOT_FOUND');
      await expectNames(storage, ['other']);
      await expectFile(storage, 'other', payload(5));
    },
  }),
  clause({
    id: 'STORE-17',
    level: 'MUST',
    text: '`rename` moves a file to its new name, and replaces any file there.',
    reason: 'A new image is written under another name, and then replaces the old image.',
    async check({ storage }) {
      await put(storage, 'a', payload(5, 1));
      await put(storage, 'c', payload(9, 2));
      await storage.rename('a', 'b');
      await expectNames(storage, ['b', 'c']);
      await storage.rename('b', 'c');
      await expectNames(storage, ['c']);
      await expectFile(storage, 'c', payload(5, 1));
    },
  }),
  clause({
    id: 'STORE-18',
    level: 'MUST',
    text: 'Renaming a file to its own name changes nothing.',
    reason: 'A step that is repeated after a crash may already have been done.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      await storage.rename('a', 'a');
      await expectFile(storage, 'a', payload(5));
    },
  }),
  clause({
    id: 'STORE-19',
    level: 'MUST',
    text: 'During a `rename`, a reader of the new name gets the whole old file or the whole new one.',
    reason: 'The SecondaryNameNode may read the image while it is being replaced.',
    given: fc.record({ readers: fc.integer({ min: 1, max: 4 }) }),
    async check({ storage }, { readers }) {
      const versions = [payload(70 * KIB, 1), payload(90 * KIB, 2)];
      await put(storage, 'image', versions[0]!);
      await put(storage, 'image.new', versions[1]!);
      let isRenamed = false;
      const read = async (): Promise<void> => {
        for (let reads = 0; reads < 100 && !isRenamed; reads++) {
          const seen = await storage.read('image', 0, 100 * KIB).catch((cause: unknown) => {
            throw new Violation('A read failed while the file was being replaced.', { cause });
          });
          const isWhole = versions.some((version) => isSameBytes(version, seen));
          expectThat(isWhole, `A reader got ${seen.length} bytes that are neither of the files.`);
        }
      };
      const renaming = storage.rename('image.new', 'image').finally(() => (isRenamed = true));
      await Promise.all([renaming, ...upTo(readers).map(read)]);
    },
  }),
  clause({
    id: 'STORE-20',
    level: 'MUST',
    text: '`delete` removes a file, and its name can then be used again. Deleting a missing file is not an error.',
    reason: 'The NameNode may ask twice for the same replica to be deleted.',
    async check({ storage }) {
      await put(storage, 'a', payload(5));
      await put(storage, 'a.meta', payload(3));
      await storage.delete('a');
      await expectNames(storage, ['a.meta']);
      await storage.delete('a');
      await put(storage, 'a');
      await expectFile(storage, 'a');
    },
  }),
  clause<{ steps: Step[] }>({
    id: 'STORE-21',
    level: 'MUST',
    text: 'After any series of calls, `list` names each file once, and each file holds the bytes that those calls put in it.',
    reason: "A DataNode's block report is made from this list.",
    given: fc.record({ steps }),
    examples: [
      {
        steps: [
          { append: 'a', sizeBytes: 8 },
          { append: 'b', sizeBytes: 2 },
          { rename: 'a', to: 'b' },
          { halve: 'b' },
          { append: 'a', sizeBytes: 1 },
          { append: 'b', sizeBytes: 3 },
          { delete: 'a' },
        ],
      },
    ],
    async check({ storage }, { steps }) {
      const model = new Map<string, Uint8Array>();
      for (const [index, step] of steps.entries()) {
        if ('append' in step) {
          const [name, data] = [step.append, payload(step.sizeBytes, index)];
          const writer = await (model.has(name) ? storage.append(name) : storage.create(name));
          await writer.append(data);
          await writer.close();
          model.set(name, Buffer.concat([model.get(name) ?? payload(0), data]));
        } else if ('halve' in step && model.has(step.halve)) {
          const bytes = model.get(step.halve)!;
          await storage.truncate(step.halve, bytes.length >> 1);
          model.set(step.halve, bytes.subarray(0, bytes.length >> 1));
        } else if ('rename' in step && model.has(step.rename)) {
          const bytes = model.get(step.rename)!;
          await storage.rename(step.rename, step.to);
          model.delete(step.rename);
          model.set(step.to, bytes);
        } else if ('delete' in step) {
          await storage.delete(step.delete);
          model.delete(step.delete);
        }
        await expectNames(storage, model.keys());
        for (const [name, bytes] of model) await expectFile(storage, name, bytes);
      }
    },
  }),
];
