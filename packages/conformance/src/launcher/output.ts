import type { AttemptId, MapOutput, TaskLauncher } from '@howdah/contracts';
import fc from 'fast-check';
import { expectBytes, expectCode, expectEqual, expectThat, show } from '../expect.js';
import { KIB, MIB, upTo } from '../payloads.js';
import { COPY, COPY_AT_GATE, COPY_THEN_THROW, linesOf } from './jobs.js';
import { clause, expectFailure, startAtGate } from './subject.js';

async function chunksOf({ chunks }: MapOutput): Promise<Uint8Array[]> {
  const kept: Uint8Array[] = [];
  for await (const chunk of chunks) kept.push(chunk);
  return kept;
}

function expectNoOutput(of: string, launcher: TaskLauncher, attempt: AttemptId): Promise<unknown> {
  return expectCode(`mapOutput of ${of}`, () => launcher.mapOutput(attempt, 0), 'NOT_FOUND');
}

/** An attempt's map output, log and scratch files, and when they are removed. */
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
    runs: 2,
    async check({ launcher, reference, job, start }, { lines, reducers }) {
      const local = job(COPY, { reduces: reducers });
      const attemptPairs: AttemptId[][] = [];
      for (const partition of [0, 1]) {
        const launch = { partition, input: linesOf(lines, partition) };
        const both = [start(local, launch), start(local, { ...launch, isReference: true })];
        await Promise.all(both.map(({ ended }) => ended));
        attemptPairs.push(both.map(({ attempt }) => attempt));
      }
      const read = async (map: number, reducer: number): Promise<void> => {
        const [attempt, referenceAttempt] = attemptPairs[map]!;
        const expected = Buffer.concat(
          await chunksOf(await reference.mapOutput(referenceAttempt!, reducer)),
        );
        const output = await launcher.mapOutput(attempt!, reducer);
        const what = `Reducer ${reducer}'s partition of map ${map}`;
        expectEqual(`${what}: sizeBytes`, output.sizeBytes, expected.length);
        expectBytes(what, Buffer.concat(await chunksOf(output)), expected);
      };
      await Promise.all([0, 1, 0].flatMap((map) => upTo(reducers).map((one) => read(map, one))));
    },
  }),
  clause({
    id: 'LAUNCH-20',
    level: 'MUST',
    text: '`mapOutput` throws `NOT_FOUND` for an attempt that is unknown, is still running or has failed.',
    reason: 'If output is missing, the map must run again. It must not be treated as empty output.',
    async check(subject) {
      const { launcher, job } = subject;
      await expectNoOutput('an unknown attempt', launcher, 'attempt_202601010000_0999_m_000000_0');
      const started = await startAtGate(subject, job(COPY_AT_GATE, { reduces: 1 }));
      await expectNoOutput('a running attempt', launcher, started.attempt);
      started.kill();
      await expectFailure('after a kill', started);
      await expectNoOutput('a killed attempt', launcher, started.attempt);
    },
  }),
  clause({
    id: 'LAUNCH-21',
    level: 'SHOULD',
    text: 'Large map output comes in chunks of at most 4 MiB.',
    reason: 'Each chunk is sent as one frame, and the whole output may be larger than memory.',
    async check({ launcher, job, start }) {
      const large =
        "return { *map() { for (let i = 0; i < 5; i++) yield [i, 'x'.repeat(1e6)]; } };";
      const { attempt, ended } = start(job(large, { reduces: 1, conf: { 'io.sort.mb': '8' } }));
      await ended;
      for (const { length } of await chunksOf(await launcher.mapOutput(attempt, 0))) {
        expectThat(length <= 4 * MIB, `One chunk has ${length} bytes.`);
      }
    },
  }),
  clause({
    id: 'LAUNCH-22',
    level: 'MUST',
    text: "A failed attempt leaves none of its scratch files in the launcher's folder.",
    reason: 'Each retry spills its whole split again, and would fill the disk.',
    async check({ job, start, leftovers }) {
      const started = start(job(COPY_THEN_THROW, { reduces: 1 }), { input: linesOf(4000) });
      await expectFailure('when the job throws', started);
      // A log may stay.
      const large = [...leftovers()].filter(([, sizeBytes]) => sizeBytes > 8 * KIB);
      expectEqual(
        'The large files that are left',
        large.map(([name]) => name),
        [],
      );
    },
  }),
  clause({
    id: 'LAUNCH-23',
    level: 'MUST',
    text: '`releaseJob` removes the map output of that job only. It also succeeds if the job never ran here, or was released before.',
    reason: 'A TaskTracker runs for weeks, and for several jobs at a time.',
    async check({ launcher, job, start }) {
      const [released, running] = [job(COPY, { reduces: 1 }), job(COPY, { reduces: 1 })];
      const [old, kept] = [start(released), start(running)];
      await Promise.all([old.ended, kept.ended]);
      for (const id of [released.id, released.id, job(COPY).id]) await launcher.releaseJob(id);
      await expectNoOutput('a job that was released', launcher, old.attempt);
      await chunksOf(await launcher.mapOutput(kept.attempt, 0));
    },
  }),
  clause({
    id: 'LAUNCH-24',
    level: 'MUST',
    text: "`close` removes all map output, and leaves no file in the launcher's folder.",
    reason: 'A TaskTracker that stops has not released its running jobs.',
    async check({ launcher, job, start, leftovers }) {
      const { attempt, ended } = start(job(COPY, { reduces: 1 }));
      await ended;
      await launcher.close();
      expectEqual('The files that are left', [...leftovers().keys()], []);
      const [result] = await Promise.allSettled([launcher.mapOutput(attempt, 0)]);
      expectThat(result.status === 'rejected', 'mapOutput still gives output after close.');
    },
  }),
  clause({
    id: 'LAUNCH-25',
    level: 'MUST',
    text: "`taskLog` gives what an attempt has printed, limited to about the job's `mapred.userlog.limit.kb`, even after the job is released. For an unknown attempt it gives `undefined`.",
    reason: 'Logs are read after a job has failed, and a job may print any amount.',
    needs: {
      description: 'a `taskLog` method',
      isDeclaredBy: ({ launcher }) => launcher.taskLog !== undefined,
    },
    async check({ launcher, job, start }) {
      const printing = `return { map(_offset, _line, { log = (text) => process.stderr.write(text) }) {
        log('Hello\\n'.repeat(5000));
        return [];
      } };`;
      const local = job(printing, { conf: { 'mapred.userlog.limit.kb': '4' } });
      const { attempt, ended } = start(local);
      await ended;
      await launcher.releaseJob(local.id);
      const log = await launcher.taskLog!(attempt);
      expectThat(log?.includes('Hello\n'), `The job printed "Hello", but its log is ${show(log)}.`);
      expectThat(
        log!.length < 8 * KIB,
        `With a limit of 4 KiB, the log has ${log!.length} characters.`,
      );
      expectEqual(
        'The log of an unknown attempt',
        await launcher.taskLog!(`${attempt}0`),
        undefined,
      );
    },
  }),
  clause({
    id: 'LAUNCH-26',
    level: 'MUST',
    text: '`memoryUse` gives the bytes that each running attempt uses, and lists no other attempt.',
    reason: "The TaskTracker ends an attempt that is over its job's limit.",
    needs: {
      description: 'a `memoryUse` method',
      isDeclaredBy: ({ launcher }) => launcher.memoryUse !== undefined,
    },
    async check(subject) {
      const { launcher, job, mark } = subject;
      const holding = `globalThis.held = Buffer.alloc(${16 * MIB}, 1); ${COPY_AT_GATE}`;
      const { attempt, ended } = await startAtGate(subject, job(holding));
      const usedBytes = (await launcher.memoryUse!()).get(attempt) ?? 0;
      expectThat(
        usedBytes >= 16 * MIB,
        `An attempt that holds 16 MiB is reported to use ${usedBytes} bytes.`,
      );
      mark('go');
      await ended;
      expectEqual('The attempts listed afterwards', [...(await launcher.memoryUse!()).keys()], []);
    },
  }),
];
