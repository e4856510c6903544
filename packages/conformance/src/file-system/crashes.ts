import { KIB, payload } from '../payloads.js';
import { underClause } from '../problems.js';
import { clause, needsCrash } from './subject.js';

/** What survives a power cut, besides the bytes of a closed file. */
export const crashClauses = [
  clause({
    id: 'FS-46',
    level: 'MUST',
    text: 'A `rename` survives a crash once it has resolved. A file that was still being written may be missing or hold anything, and its path can be deleted and created again.',
    reason: 'A job commits its output by renaming it. One that a crash interrupts is run again.',
    needs: needsCrash,
    examples: [
      { from: 'attempt/part', to: 'out/part', file: 'out/part' },
      { from: 'attempt', to: 'out/attempt', file: 'out/attempt/part' },
    ],
    async check(subject, { from, to, file }) {
      const { fs, at, put, create } = subject;
      await fs.mkdirs(at('out'));
      await put('attempt/part', payload(6 * KIB));
      await (await create('open')).write(payload(6 * KIB, 1));
      await fs.rename(at(from), at(to));

      const restarted = await subject.crash();
      await restarted.expectFile(file, payload(6 * KIB));
      await restarted.fs.delete(at('open'));
      for (const name of ['open', 'attempt/part']) await restarted.put(name, payload(7, 2));
      const again = await restarted.crash();
      await underClause('FS-22', async () => {
        await again.expectFile(file, payload(6 * KIB));
        for (const name of ['open', 'attempt/part']) await again.expectFile(name, payload(7, 2));
      });
    },
  }),
  clause({
    id: 'FS-47',
    level: 'SHOULD',
    text: '`mkdirs` and `delete` survive a crash once they have resolved.',
    reason: 'Files that come back would be read as input by the next job.',
    needs: needsCrash,
    async check(subject) {
      await subject.put('file', payload(1));
      await subject.put('folder/file', payload(1));
      await subject.fs.mkdirs(subject.at('a/b'));
      let restarted = await subject.crash();
      await restarted.expectTree('a/', 'a/b/', 'file', 'folder/', 'folder/file');
      await restarted.fs.delete(subject.at('file'));
      await restarted.fs.delete(subject.at('folder'), { recursive: true });
      restarted = await restarted.crash();
      await restarted.expectTree('a/', 'a/b/');
    },
  }),
];
