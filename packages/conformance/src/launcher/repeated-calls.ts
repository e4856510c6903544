import { countDescriptors } from '../descriptors.js';
import { expectEqual, expectThat } from '../expect.js';
import { KIB } from '../payloads.js';
import { underClause } from '../problems.js';
import { startTimeBudget } from '../time-budget.js';
import { sizedJob } from './jobs.js';
import {
  expectNoOutput,
  expectOutput,
  expectPartition,
  rightOutput,
  succeeded,
} from './observations.js';
import { expectRightOrFailed, letRemovalRun, startReader, type HeldReader } from './readers.js';
import { clause, type LauncherSubject } from './subject.js';

/** Past the usual sizes of pools and tables. A fast call is made up to four times as often. */
const MIN_CALLS = 1100;

const unknownJob = (count: number): string => `job_202501010000_${1000 + count}`;
const unknownAttempt = (count: number): string => `attempt_202501010000_${1000 + count}_m_000000_0`;

/** Each call that starts no job's code, with each way in which it can end. */
function callsOn(
  subject: LauncherSubject,
  attempt: string,
  right: readonly Uint8Array[],
): Record<string, (count: number) => unknown> {
  const { launcher } = subject;
  const stopEarly = async (partition: number): Promise<void> =>
    (await startReader(launcher, attempt, partition, 1)).stop();
  return {
    'readers that never began': () => launcher.mapOutput(attempt, 0),
    'readers that stopped in a large partition': () => stopEarly(0),
    'readers that stopped in a small partition': () => stopEarly(1),
    'readers of a small partition': () => expectPartition(launcher, attempt, 1, right[1]!),
    'readers of an empty partition': () => expectPartition(launcher, attempt, 2, right[2]!),
    'calls of mapOutput for unknown attempts': (count) =>
      expectNoOutput('an unknown attempt', launcher, unknownAttempt(count)),
    'calls of releaseJob for unknown jobs': (count) => launcher.releaseJob(unknownJob(count)),
    'calls of taskLog': () => launcher.taskLog?.(attempt),
    'calls of taskLog for unknown attempts': async (count) =>
      expectEqual('An unknown log', await launcher.taskLog?.(unknownAttempt(count)), undefined),
  };
}

/** Releases a new job while {@link MIN_CALLS} readers have its output, one of which has begun. */
async function releaseUnderReaders(subject: LauncherSubject): Promise<void> {
  const { launcher } = subject;
  const job = sizedJob(subject, [10]);
  const { attempt } = await succeeded(subject.start(job));
  const [right] = await rightOutput(subject, job);
  const readers: HeldReader[] = [];
  while (readers.length < MIN_CALLS) readers.push(await startReader(launcher, attempt, 0, 0));
  await readers[0]!.take(1);
  const release = launcher.releaseJob(job.id);
  await letRemovalRun(release);
  for (const [index, reader] of readers.entries()) {
    subject.trial.beginStep(() => `reader ${index} of a job that was released`);
    await underClause('LAUNCH-23', () =>
      expectRightOrFailed('a reader of a released job', reader.finish(), right!),
    );
  }
  await release;
}

/** What a call takes, it gives back however it ends. */
export const repeatedCallsClause = clause({
  id: 'LAUNCH-50',
  level: 'MUST',
  text: 'Each call can be made any number of times, however it ends: with an error, with nothing found, or with a reader that stops early or fails. No file stays open for each, and later calls work as before.',
  reason: 'A place in a pool that only a success gives back stops a TaskTracker after days.',
  isCostly: true,
  async check(subject) {
    const { launcher, trial } = subject;
    const job = sizedJob(subject, [300 * KIB, 10, -1]);
    const { attempt } = await succeeded(subject.start(job));
    const right = await rightOutput(subject, job);

    for (const [what, call] of Object.entries(callsOn(subject, attempt, right))) {
      const [before, hasTime] = [countDescriptors(), startTimeBudget({ elapsedMs: 100 })];
      let done = 0;
      for (; done < MIN_CALLS || (done < 4 * MIN_CALLS && hasTime()); done++) {
        trial.beginStep(() => `the call after ${done} ${what}`);
        await call(done);
      }
      const opened = countDescriptors() - before;
      expectThat(opened < 200, `After ${done} ${what}, ${opened} more files are open.`);
      await expectOutput(launcher, attempt, right);
    }
    await releaseUnderReaders(subject);
    trial.beginStep(() => 'a new attempt and its reader, after all those calls');
    await expectOutput(launcher, (await succeeded(subject.start(job))).attempt, right);
  },
});
