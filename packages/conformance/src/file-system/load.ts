import { setTimeout as sleep } from 'node:timers/promises';
import { expectBytes, expectCode, expectThat } from '../expect.js';
import { KIB, MIB, payload, upTo } from '../payloads.js';
import { readWhole } from '../read-whole.js';
import { countNewOpenFiles } from './open-files.js';
import { repeat } from './repeat.js';
import { clause, lookUps, type FileSystemSubject } from './subject.js';

const AT_ONCE = 260;
/** An adapter may keep this many files and sockets open for later use. */
const MAX_KEPT_OPEN = 200;
const RELEASE_MS = 5000;
const PAUSE_MS = 6000;

/** Each way in which a read or a writer ends. The file `a` exists. */
const uses = {
  'whole reads': ({ fs, at }) => readWhole(fs, at('a')),
  async 'reads that are left early'({ fs, at }) {
    for await (const chunk of fs.read(at('a'))) if (chunk.length > 0) break;
  },
  async 'calls that fail or give nothing'({ fs, at, fixture }) {
    await readWhole(fs, at('a'), { offset: MIB });
    await expectCode('read of a directory', () => readWhole(fs, fixture.root), 'IS_A_DIRECTORY');
    await expectCode('A second create', () => fs.create(at('a')), 'ALREADY_EXISTS');
  },
  async 'other calls that fail'({ fs, at, fixture }) {
    // Other clauses check the codes.
    const calls = [
      ...Object.values(lookUps(fs, at('missing'))),
      () => readWhole(fs, at('a'), { offset: -1 }),
      () => fs.blockLocations(fixture.root),
      () => fs.mkdirs(at('a')),
      () => fs.create(at('a/b')),
      () => fs.create(at('missing/b'), { makeParents: false }),
      () => fs.create(at('full'), { overwrite: true }),
      () => fs.rename(at('missing'), at('b')),
      () => fs.rename(at('a'), at('full')),
      () => fs.delete(at('missing')),
      () => fs.delete(at('full')),
    ];
    for (const call of calls) await Promise.allSettled([call()]);
  },
  async 'writers whose directory was deleted'({ fs, at, create }, index) {
    await fs.mkdirs(at(`b${index}`));
    const writer = await create(`b${index}/part`);
    await fs.delete(at(`b${index}`), { recursive: true });
    await writer.close().catch(() => writer.abort());
  },
  'closed writers': (subject, index) => useWriter(subject, index, 'close'),
  'aborted writers': (subject, index) => useWriter(subject, index, 'abort'),
} satisfies Record<string, (subject: FileSystemSubject, index: number) => Promise<unknown>>;

async function useWriter(
  { fs, at, create }: FileSystemSubject,
  index: number,
  ending: 'close' | 'abort',
): Promise<void> {
  const writer = await create(`b${index}`);
  await writer.write(payload(3));
  await writer[ending]();
  await fs.delete(at(`b${index}`));
}

/** Starts a read, and takes one chunk. The result takes the rest, and gives the whole. */
async function startReading(
  { fs, at, trial }: FileSystemSubject,
  name: string,
): Promise<() => Promise<Uint8Array>> {
  const reader = fs.read(at(name))[Symbol.asyncIterator]();
  trial.defer(() => reader.return?.());
  let next = await reader.next();
  return async () => {
    const chunks: Uint8Array[] = [];
    for (; !next.done; next = await reader.next()) chunks.push(next.value);
    return Buffer.concat(chunks);
  };
}

/** Many writers and readers, and slow ones. */
export const loadClauses = [
  clause({
    id: 'FS-51',
    level: 'MUST',
    text: `At least ${AT_ONCE} writers may be open at the same time, and so may ${AT_ONCE} reads. None waits for another to end.`,
    reason:
      'A reduce with an output file for each key keeps them all open, and a merge reads all its inputs together.',
    isCostly: true,
    async check(subject) {
      const { create, expectFile } = subject;
      const names = upTo(AT_ONCE).map((index) => `part-${index}`);
      const writers = await Promise.all(names.map((name) => create(name)));
      const contents = names.map((_, index) => payload(600, index));
      for (const start of [0, 300]) {
        for (const [index, writer] of writers.entries())
          await writer.write(contents[index]!.subarray(start, start + 300));
      }
      await Promise.all(writers.map((writer) => writer.close()));

      const reads = await Promise.all(names.map((name) => startReading(subject, name)));
      await expectFile(names[0]!, contents[0]!);
      for (const [index, finish] of reads.entries())
        expectBytes(`The file ${names[index]}`, await finish(), contents[index]!);
    },
  }),
  clause({
    id: 'FS-52',
    level: 'MUST',
    text: `There is no limit to the reads and writers that follow one another. Each frees what it holds, however it ends: ${RELEASE_MS / 1000} s later, at most ${MAX_KEPT_OPEN} files and sockets are still open for all of them.`,
    reason:
      'A daemon runs for months. Every map leaves its read early, and every killed attempt aborts its writers.',
    isCostly: true,
    examples: (Object.keys(uses) as (keyof typeof uses)[]).map((use) => ({ use })),
    async check(subject, { use }) {
      await subject.put('a', payload(use === 'reads that are left early' ? 70 * KIB : 100));
      await subject.fs.mkdirs(subject.at('full/child'));
      const countOpen = countNewOpenFiles(subject.trial);
      const repeats = { atLeast: 270, atMost: 1100, atOnce: 4 };
      const count = await repeat(repeats, (index) => uses[use](subject, index));
      for (let ms = 0; ms < RELEASE_MS && countOpen() > MAX_KEPT_OPEN; ms += 100) await sleep(100);
      const open = countOpen();
      expectThat(
        open <= MAX_KEPT_OPEN,
        `After ${count} ${use}, ${open} files or sockets were left open.`,
      );
      await subject.put('c', payload(3));
      await subject.fs.rename(subject.at('c'), subject.at('d'));
      await subject.expectFile('d', payload(3));
      await subject.fs.delete(subject.at('full'), { recursive: true });
      await subject.expectTree('a', 'd');
    },
  }),
  clause({
    id: 'FS-53',
    level: 'MUST',
    text: 'A writer or a reader may pause for at least a minute between two calls, and then go on. Its file stays its own, and no byte is lost.',
    reason:
      'A map reads nothing while it spills, and a reduce writes nothing while it works on a large group.',
    isCostly: true,
    async check(subject) {
      const { put, create, expectFile } = subject;
      const bytes = payload(9 * MIB);
      await put('read', bytes);
      const finishReading = await startReading(subject, 'read');
      const [started, unused, done] = [
        await create('started'),
        await create('unused'),
        await create('done'),
      ];
      for (const writer of [started, done]) await writer.write(payload(5));
      await sleep(PAUSE_MS);

      const codes = ['ALREADY_EXISTS', 'ALREADY_BEING_CREATED'] as const;
      await expectCode("create of a paused writer's file", () => create('started'), ...codes);
      for (const writer of [started, unused]) await writer.write(payload(6, 1));
      for (const writer of [started, unused, done]) await writer.close();
      await expectFile('started', payload(5), payload(6, 1));
      await expectFile('unused', payload(6, 1));
      await expectFile('done', payload(5));
      expectBytes('The read that paused', await finishReading(), bytes);
    },
  }),
];
