import { setTimeout as sleep } from 'node:timers/promises';
import { jobOf, type LocalJob } from '@howdah/contracts';
import { countDescriptors } from '../descriptors.js';
import { expectBytes, expectEqual, expectThat } from '../expect.js';
import { upTo } from '../payloads.js';
import { startTimeBudget } from '../time-budget.js';
import { allMapsGivenUp, expectFailure, pendingRequest, type Started } from './attempts.js';
import { COPY, COPY_AT_GATE, copyWith, linesOf } from './jobs.js';
import { expectKilled } from './killing.js';
import { countEmptyFolders, expectOutput, rightOutput, succeeded } from './observations.js';
import { clause, startAtGate } from './subject.js';
import { repeatWhileUseful } from './waiting.js';

/** Past the timeouts that a launcher is likely to set for itself. */
const PAUSE_MS = 6000;

/** Prints its id. Map 1 then throws, and map 2 waits. */
const BY_NUMBER = copyWith(`async setupMap(context) {
  print(context, context.attempt + '\\n');
  if (context.partition === 1) throw new Error('An error in the job.');
  if (context.partition === 2) await (mark(context.attempt), gate('never'));
}`);

/** How much, and for how long. */
export const limitClauses = [
  clause({
    id: 'LAUNCH-41',
    level: 'MUST',
    text: 'A launcher runs any number of attempts and jobs in its life, however they end, and no open file or empty folder stays for each. It keeps the map output of at least 2,100 attempts and 300 jobs, and any logs of the last 300 attempts.',
    reason:
      'What each attempt leaks stops a TaskTracker after days, and a job needs all its map output until it ends.',
    isCostly: true,
    examples: [
      { attempts: 'succeed', count: 2100, allowedMs: 4000 },
      { attempts: 'each have a job', count: 300, allowedMs: 1200 },
      { attempts: 'fail', count: 300, allowedMs: 1000 },
      { attempts: 'lack a cached file', count: 300, allowedMs: 500 },
      { attempts: 'are killed', count: 150, allowedMs: 1000 },
      { attempts: 'are killed before they begin', count: 2100, allowedMs: 1500 },
    ],
    async check(subject, { attempts, count, allowedMs }) {
      const { launcher, start, isMarked } = subject;
      const newJob = (): LocalJob => subject.job(BY_NUMBER, { maps: 5000, reduces: 1 });
      const job = newJob();
      const kept: string[] = [];
      const source = { scheme: 'file', path: subject.newPath('missing') };
      const lacking = subject.job(COPY, { cache: [{ name: 'side', kind: 'file', source }] });
      async function runOne(): Promise<unknown> {
        // A launcher that has no cache may succeed.
        if (attempts === 'lack a cached file') return Promise.allSettled([start(lacking).ended]);
        if (attempts === 'fail')
          return expectFailure('when the job throws', start(job, { partition: 1 }));
        if (attempts === 'are killed before they begin')
          return expectFailure('after a kill', start(job, { isKilled: true }));
        if (attempts === 'are killed') {
          const started = start(job, { partition: 2 });
          await started.until("the job's code ran", () => isMarked(started.attempt));
          return expectKilled(started);
        }
        return runMap(attempts === 'succeed' ? job : newJob());
      }
      async function runMap(of: LocalJob): Promise<void> {
        const { attempt, ended } = start(of, { partition: 3 + kept.length });
        await ended;
        kept.push(attempt);
      }

      const openFiles = countDescriptors();
      const done = await repeatWhileUseful(count, allowedMs, runOne);
      await runMap(job);
      const right = await rightOutput(subject, subject.job(COPY, { reduces: 1 }));
      for (const attempt of kept) await expectOutput(launcher, attempt, right);
      for (const attempt of launcher.taskLog ? kept.slice(-300) : []) {
        const problem = `After ${done} attempts, the log of ${attempt} is gone.`;
        expectThat((await launcher.taskLog!(attempt))?.includes(attempt), problem);
      }
      for (const id of new Set(kept.map(jobOf))) await launcher.releaseJob(id);
      // A pool of threads or processes holds some, however many attempts it has run.
      const opened = countDescriptors() - openFiles;
      expectThat(opened < 64 + done / 4, `After ${done} attempts, ${opened} more files are open.`);
      if (kept.length < done) return;
      const empty = countEmptyFolders(subject.directory);
      expectThat(
        empty < 16 + done / 4,
        `After ${done} maps were released, ${empty} empty folders are left.`,
      );
    },
  }),
  clause({
    id: 'LAUNCH-42',
    level: 'MUST',
    text: 'At least 130 attempts can run at the same time, if the machine has the memory. None waits for another to end.',
    reason: 'A TaskTracker has two slots for each core, and reduces wait in theirs for the maps.',
    isCostly: true,
    async check(subject) {
      const job = subject.job(COPY_AT_GATE, { maps: 130 });
      const running: Started[] = [];
      const hasTime = startTimeBudget({ elapsedMs: 1000 });
      for (const total of [17, 34, 66, 130]) {
        const partitions = upTo(total).slice(running.length);
        const starting = partitions.map((partition) =>
          startAtGate(subject, job, { partition, input: `${partition}\n` }),
        );
        running.push(...(await Promise.all(starting)));
        // Attempts that start this slowly have a process each, and more would need gigabytes.
        if (!hasTime()) break;
      }
      subject.mark('go');
      for (const [partition, { ended, committed }] of running.entries()) {
        await ended;
        expectEqual(`The part of map ${partition}`, committed(), `${partition}\tseen\n`);
      }
    },
  }),
  clause({
    id: 'LAUNCH-43',
    level: 'MUST',
    text: "A launcher sets no time limit of its own: not for the job's code, an answer of the umbilical, a reader of map output, or the time until the next call. Updates keep arriving, even if they are all the same.",
    reason:
      'A reduce may wait an hour for the last map. Only the TaskTracker times an attempt out, when it hears nothing from it.',
    isCostly: true,
    async check(subject) {
      const { launcher, start } = subject;
      const job = subject.job(COPY, { reduces: 1 });
      const input = linesOf(12_000);
      const { attempt } = await succeeded(start(job, { input }));
      const right = await rightOutput(subject, job, { input });

      const [permission, news] = [pendingRequest(), pendingRequest()];
      const reporting = copyWith(`async setupMap(context) {
        while (!isOpen('go')) await sleep(50), context.progress();
      }`);
      const mapCompletions: ReturnType<typeof allMapsGivenUp> = (from) =>
        news.ask().then(() => allMapsGivenUp(job)(from));
      const alive = start(subject.job(reporting));
      const committing = start(subject.job(COPY), { answers: { commitPending: permission.ask } });
      const reduce = start(job, { type: 'reduce', answers: { mapCompletions } });
      const silent = await startAtGate(subject, subject.job(COPY_AT_GATE));
      await committing.until('commitPending was called', permission.isAsked);
      await reduce.until('mapCompletions was called', news.isAsked);

      const unread = await launcher.mapOutput(attempt, 0);
      const chunks: Uint8Array[] = [];
      for await (const chunk of (await launcher.mapOutput(attempt, 0)).chunks)
        if (chunks.push(chunk) === 1) await sleep(PAUSE_MS);
      expectBytes('What a reader got that paused', Buffer.concat(chunks), right[0]!);
      chunks.length = 0;
      for await (const chunk of unread.chunks) chunks.push(chunk);
      expectBytes('What a reader got that began late', Buffer.concat(chunks), right[0]!);
      await expectOutput(launcher, attempt, right);

      const updates = alive.calls.statusUpdate.length;
      await alive.until('a further update', () => alive.calls.statusUpdate.length > updates);
      expectEqual('Before it had permission, its part', committing.committed(), undefined);
      for (const request of [permission, news]) request.answer();
      subject.mark('go');
      await Promise.all([alive, committing, reduce, silent, start(job)].map(({ ended }) => ended));
    },
  }),
];
