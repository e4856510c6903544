import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalJob } from '@howdah/contracts';
import { killTree, membersOf, newMark, signalProcess } from '@howdah/processes';
import fc from 'fast-check';
import { needsModule } from '../clause.js';
import { expectEqual, expectThat, show } from '../expect.js';
import { isRunning } from '../is-running.js';
import { MIB, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { startSecondProcess, type SecondProcess } from '../remote/second-process.js';
import { cacheOf, hasCache } from './cache.js';
import { COPY, COPY_AT_GATE, copyWith, linesOf, startProgram } from './jobs.js';
import { expectNoOutput, expectOutput, filesBelow, rightOutput } from './observations.js';
import type { RemoteTracker } from './remote.js';
import { clause, isIsolated, type Launch, type LauncherSubject } from './subject.js';
import { expectSoon } from './waiting.js';

type Tracker = SecondProcess<RemoteTracker>;

/** Starts a TaskTracker in a second process. */
async function startTracker(subject: LauncherSubject, directory: string): Promise<Tracker> {
  const tracker = await startSecondProcess<RemoteTracker>('launcher', subject.trial);
  await tracker.remote.open(directory, subject.cluster);
  return tracker;
}

/** Starts an attempt there, and resolves once it has left the mark `started-N`. */
async function startThere(
  { task, isMarked }: LauncherSubject,
  tracker: Tracker,
  job: LocalJob,
  launch: Launch = {},
): Promise<void> {
  const running = tracker.remote.run(job, task(job, launch));
  const hasStarted = (): boolean => isMarked(`started-${launch.partition ?? 0}`);
  let isWaiting = true;
  while (isWaiting && !hasStarted())
    isWaiting = await Promise.race([running.then(() => false), sleep(5, true)]);
  running.catch(() => undefined);
  expectThat(hasStarted(), "run resolved before the job's code ran.");
}

/** A job whose code, log and cached file all tell its `version`. Map 1 of the first waits at its end. */
function versionedJob(subject: LauncherSubject, version: string, withCache: boolean): LocalJob {
  const side = version.repeat(MIB / 4);
  const code = `let length = ${side.length};
    return {
      setupMap(context) {
        print(context, '${version} log\\n');
        if (${withCache}) length = fs.readFileSync(context.cachedFile('side')).length;
      },
      *map(_offset, line) { yield [line, '${version} ' + length]; },
      async cleanupMap({ partition }) {
        mark('started-' + partition);
        if (partition === 1 && ${version === 'old'}) await gate('never');
      },
    };`;
  const cache = withCache ? cacheOf(subject, side) : [];
  return subject.job(code, { id: 'job_202601010000_0001', maps: 1000, reduces: 2, cache });
}

/** A TaskTracker that stops, or is killed. */
export const crashClauses = [
  clause({
    id: 'LAUNCH-44',
    level: 'MUST',
    text: 'A new launcher works in the folder of one that was killed at any moment, and may be given the same ids. It uses nothing that the old one left: no map output, code, cached file or log. Its `close` removes those files too.',
    reason:
      'A TaskTracker is restarted after `kill -9`, and the ids of a new cluster may repeat those of an old one.',
    needs: needsModule(),
    isCostly: true,
    given: fc.record({ killAfterMs: fc.nat(300), isBusy: fc.constant(true) }),
    examples: [{ killAfterMs: 0, isBusy: false }],
    runs: 1,
    async check(subject, { killAfterMs, isBusy }) {
      const directory = subject.newPath('tracker');
      const [tracker, withCache] = await Promise.all([
        startTracker(subject, directory),
        hasCache.isDeclaredBy(subject, subject.trial),
      ]);
      const old = versionedJob(subject, 'old', withCache);
      const launchOf = (partition: number, salt: number): Launch => ({
        partition,
        number: 0,
        input: linesOf(1000, salt),
      });
      const runOld = (partition: number): Promise<void> =>
        tracker.remote.run(old, subject.task(old, launchOf(partition, 1)));
      let last = 0;
      async function keepRunning(): Promise<void> {
        await runOld(0);
        for (last = 2; last < old.maps - 1; last++) await runOld(last);
      }
      if (isBusy) keepRunning().catch(() => undefined);
      else {
        // The new launcher never hears of this job.
        const other = { ...old, id: 'job_202601010000_0002' };
        await underClause('LAUNCH-1', () => tracker.remote.run(other, subject.task(other)));
        await underClause('LAUNCH-1', () => runOld(0));
        await startThere(subject, tracker, old, launchOf((last = 1), 1));
      }
      await sleep(killAfterMs);
      // Its tasks die with it, as they do when the machine stops.
      killTree({ mark: newMark(), root: tracker.pid });
      await tracker.kill();

      const on = subject.open(directory);
      const job = versionedJob(subject, 'newer', withCache);
      const right = await rightOutput(
        subject,
        versionedJob(subject, 'newer', false),
        launchOf(0, 2),
      );
      for (const partition of new Set([last, 0])) {
        const launch = { ...launchOf(partition, 2), on };
        await expectNoOutput("the old launcher's attempt", on, subject.task(job, launch).attempt);
        const { attempt, ended } = subject.start(job, launch);
        await ended;
        await expectOutput(on, attempt, right);
        const log = await on.taskLog?.(attempt);
        expectThat(!log?.includes('old log'), `The log of a new attempt is ${show(log)}.`);
      }
      await on.close();
      expectEqual('After close, the files that are left', filesBelow(directory), []);
    },
  }),
  clause({
    id: 'LAUNCH-45',
    level: 'MUST',
    text: "When the TaskTracker's process is killed, each task process that is idle or waits ends within 10 seconds.",
    reason: 'Nothing else will ever end it, and a restarted TaskTracker fills its slots again.',
    needs: needsModule(isIsolated),
    isCostly: true,
    async check(subject) {
      const tracker = await startTracker(subject, subject.newPath('tracker'));
      const job = subject.job(
        copyWith(`async setupMap({ partition }) {
          mark('pid-' + partition, process.pid);
          mark('started-' + partition);
          const waiting = gate('never');
          if (partition === 0) await waiting;
        }`),
      );
      await startThere(subject, tracker, job);
      await tracker.remote.run(job, subject.task(job, { partition: 1 }));
      await tracker.kill();
      const pids = upTo(2).map((partition) => subject.pidIn(`pid-${partition}`));
      await expectSoon('A task process was still running', () => !isRunning(...pids));
    },
  }),
  clause({
    id: 'LAUNCH-46',
    level: 'SHOULD',
    text: "When the TaskTracker's process is killed, so is every other process that its launcher has started: one in a busy loop, one that is just starting, and a job's programs.",
    reason: 'A busy loop cannot notice that its parent has gone, so a watchdog must end it.',
    needs: needsModule(isIsolated),
    isCostly: true,
    // Each failure takes seconds, and a shorter time would explain nothing.
    given: fc.noShrink(fc.record({ killAfterMs: fc.nat(300) })),
    runs: 1,
    async check(subject, { killAfterMs }) {
      const tracker = await startTracker(subject, subject.newPath('tracker'));
      const spinning = `${startProgram()} mark('started-0');
        while (!isOpen('never')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);`;
      await startThere(subject, tracker, subject.job(spinning));
      const job = subject.job(COPY_AT_GATE);
      tracker.remote.run(job, subject.task(job, { partition: 1 })).catch(() => undefined);
      await sleep(killAfterMs);
      // It must start no process between the listing and the kill.
      signalProcess(tracker.pid, 'SIGSTOP');
      const pids = membersOf({ mark: newMark(), root: tracker.pid }).map(({ pid }) => pid);
      await tracker.kill();
      await expectSoon('One of its processes was still running', () => !isRunning(...pids));
    },
  }),
  clause({
    id: 'LAUNCH-47',
    level: 'MUST',
    text: "Within 10 seconds of `close`, no task process is left, and no timer, socket, thread or child keeps the TaskTracker's process alive.",
    reason: '`howdah run` and a program that calls `runJob` would never exit.',
    needs: needsModule(),
    isCostly: true,
    async check(subject) {
      const tracker = await startTracker(subject, subject.newPath('tracker'));
      const job = subject.job(`mark('pid', process.pid); ${COPY}`, { reduces: 1 });
      await underClause('LAUNCH-1', () => tracker.remote.run(job, subject.task(job)));
      await underClause('LAUNCH-24', () => tracker.remote.close());
      const pid = subject.pidIn('pid');
      await expectSoon(
        'A task process was still running',
        () => pid === tracker.pid || !isRunning(pid),
      );
      const added = await tracker.remote.addedResources();
      await expectSoon(
        `Some of ${show(added)} still kept the process alive`,
        async () => (await tracker.remote.addedResources()).length === 0,
      );
    },
  }),
];
