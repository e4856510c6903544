import fc from 'fast-check';
import { countDescriptors } from '../descriptors.js';
import { expectBytes, expectThat } from '../expect.js';
import { KIB, MIB, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { allMapsGivenUp } from './attempts.js';
import { COPY, COPY_AT_GATE, COPY_GOOD_LINES, COPY_THEN_THROW, linesOf, sizedJob } from './jobs.js';
import { expectKilled } from './killing.js';
import {
  chunksOf,
  expectNoOutput,
  expectOutput,
  expectPartition,
  rightOutput,
  succeeded,
} from './observations.js';
import { startReader } from './readers.js';
import { clause, startAtGate, type LauncherSubject } from './subject.js';

/** The sizes at which buffers and chunks end. */
const ROUND_BYTES = [4 * KIB, 16 * KIB, 64 * KIB, 100_000, 256 * KIB, 1_000_000, MIB];

/** Runs a map whose partitions have values of these lengths, or no record for -1, and compares them. */
async function expectLengths(subject: LauncherSubject, lengths: readonly number[]): Promise<void> {
  const job = sizedJob(subject, lengths);
  const started = subject.start(job);
  const right = await rightOutput(subject, job);
  await expectOutput(subject.launcher, (await succeeded(started)).attempt, right);
}

/** The map output that a launcher serves. */
export const outputClauses = [
  clause({
    id: 'LAUNCH-19',
    level: 'MUST',
    text: "`mapOutput` gives the size and the exact bytes of one partition of one attempt's output. It can be called many times, and by several readers at once. A chunk never changes.",
    reason: 'Each attempt of each reduce asks twice: for the size, and then for the bytes.',
    given: fc.record({ lines: fc.nat(1500), reducers: fc.integer({ min: 1, max: 5 }) }),
    examples: [
      { lines: 0, reducers: 1 },
      { lines: 16_000, reducers: 2 },
    ],
    runs: 1,
    async check(subject, { lines, reducers }) {
      const job = subject.job(COPY, { reduces: reducers });
      const reads: (() => Promise<void>)[] = [];
      for (const partition of [0, 1]) {
        const launch = { partition, input: linesOf(lines, partition) };
        const { attempt } = await succeeded(subject.start(job, launch));
        for (const [reducer, bytes] of (await rightOutput(subject, job, launch)).entries())
          reads.push(() => expectPartition(subject.launcher, attempt, reducer, bytes));
      }
      await Promise.all([...reads, ...reads].map((read) => read()));
      for (const read of reads) await read();
    },
  }),
  clause({
    id: 'LAUNCH-20',
    level: 'MUST',
    text: '`mapOutput` rejects with `NOT_FOUND` for an attempt that is unknown, is still running, has failed or is a reduce.',
    reason: 'If output is missing, the map must run again. It must not be treated as empty output.',
    async check(subject) {
      const { launcher, start } = subject;
      await expectNoOutput('an unknown attempt', launcher, 'attempt_202601010000_0999_m_000000_0');
      const job = subject.job(COPY_AT_GATE, { reduces: 1 });
      const started = await startAtGate(subject, job);
      await expectNoOutput('a running attempt', launcher, started.attempt);
      await underClause('LAUNCH-14', () => expectKilled(started));
      await expectNoOutput('a killed attempt', launcher, started.attempt);
      const failed = start(subject.job(COPY_THEN_THROW, { reduces: 1 }), { input: linesOf(1000) });
      await Promise.allSettled([failed.ended]);
      await expectNoOutput('a failed attempt', launcher, failed.attempt);
      const answers = { mapCompletions: allMapsGivenUp(job) };
      const reduce = await succeeded(start(job, { type: 'reduce', answers }));
      await expectNoOutput('a reduce', launcher, reduce.attempt);
    },
  }),
  clause({
    id: 'LAUNCH-21',
    level: 'SHOULD',
    text: 'Large map output comes in chunks of at most 4 MiB.',
    reason: 'Each chunk is sent as one frame, and the whole output may be larger than memory.',
    async check(subject) {
      const { attempt } = await succeeded(subject.start(sizedJob(subject, [5e6])));
      for (const { length } of await chunksOf(await subject.launcher.mapOutput(attempt, 0))) {
        expectThat(length <= 4 * MIB, `One chunk has ${length} bytes.`);
      }
    },
  }),
  clause({
    id: 'LAUNCH-31',
    level: 'MUST',
    text: "Each attempt has an output of its own, which no other attempt's end changes. That holds for attempts of one task, and for ids of which one starts with the other.",
    reason: 'A task may run here again, and `attempt_..._1` is the start of `attempt_..._10`.',
    async check(subject) {
      const { launcher, start } = subject;
      const job = subject.job(COPY_GOOD_LINES, { reduces: 1 });
      const numbers = [10, 2, 20, 0];
      const launches = numbers.map((number) => ({ number, input: linesOf(3, number) }));
      const attempts = [];
      for (const launch of launches) attempts.push((await succeeded(start(job, launch))).attempt);
      const failed = start(job, { number: 1, input: 'bad\n' });
      await Promise.allSettled([failed.ended]);
      for (const [index, attempt] of attempts.entries())
        await expectOutput(launcher, attempt, await rightOutput(subject, job, launches[index]));
      await expectNoOutput('the attempt that failed', launcher, failed.attempt);
    },
  }),
  clause({
    id: 'LAUNCH-32',
    level: 'MUST',
    text: "A map's output may have 5,000 partitions, and each may be empty or have any bytes and any size, up to 32 MiB at least.",
    reason: 'An offset or a count that is kept in too few bits gives a reducer the wrong bytes.',
    isCostly: true,
    examples: [{ partitions: 'many' }, { partitions: 'of round sizes' }, { partitions: 'large' }],
    async check(subject, { partitions }) {
      // A partition ends with its checksum, so among so many every value is a last byte.
      const many = upTo(5001).map((partition) => (partition % 7 === 0 ? -1 : partition % 300));
      if (partitions === 'many') return expectLengths(subject, many);
      if (partitions === 'large') return expectLengths(subject, [10, 32 * MIB, 10]);
      const sizes = ROUND_BYTES.flatMap((round) => [round - 1, round, round + 1]);
      // A partition is a little longer than its value.
      const first = await rightOutput(
        subject,
        sizedJob(
          subject,
          sizes.map((size) => size - 16),
        ),
      );
      await expectLengths(
        subject,
        sizes.map((size, at) => 2 * size - 16 - first[at]!.length),
      );
    },
  }),
  clause({
    id: 'LAUNCH-33',
    level: 'MUST',
    text: 'A caller of `mapOutput` may never read the chunks, or stop early, and no file then stays open. 300 readers may be in the midst of their chunks at once.',
    reason:
      'Every request for the size leaves the chunks unread, and a reduce may die as it copies.',
    async check(subject) {
      const { launcher } = subject;
      const job = sizedJob(subject, [70 * KIB, 10]);
      const { attempt } = await succeeded(subject.start(job));
      const [right] = await rightOutput(subject, job);
      const callers = {
        'never read': () => launcher.mapOutput(attempt, 0),
        'stopped after a chunk': async () => (await startReader(launcher, attempt, 0, 1)).stop(),
        'read to the end': () => expectPartition(launcher, attempt, 0, right!),
      };
      for (const [how, call] of Object.entries(callers)) {
        const before = countDescriptors();
        for (let count = 0; count < 150; count++) await call();
        const opened = countDescriptors() - before;
        expectThat(opened < 75, `After 150 callers that ${how}, ${opened} more files are open.`);
      }

      const readers = await Promise.all(upTo(300).map(() => startReader(launcher, attempt, 0, 1)));
      for (const [index, reader] of [...readers.entries()].reverse())
        expectBytes(`What reader ${index} of 300 got`, await reader.finish(), right!);
    },
  }),
];
