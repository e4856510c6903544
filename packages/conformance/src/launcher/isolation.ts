import { setTimeout as sleep } from 'node:timers/promises';
import { expectEqual, expectThat } from '../expect.js';
import { isRunning, processExists } from '../is-running.js';
import { MIB } from '../payloads.js';
import { underClause } from '../problems.js';
import { startTimeBudget } from '../time-budget.js';
import { expectFailure } from './attempts.js';
import { COPY_AT_GATE, copyWith, startProgram } from './jobs.js';
import { expectKilled } from './killing.js';
import { succeeded } from './observations.js';
import { clause, isIsolated, startAtGate } from './subject.js';
import { expectSoon } from './waiting.js';

/** Ways for a job's code to end its process or its thread. */
const CRASHES = {
  'exits with 0': 'process.exit(0);',
  'is ended by a signal':
    "if (hasOwnProcess) process.kill(process.pid, 'SIGKILL'); process.exit(3);",
  'throws from a timer':
    "setTimeout(() => { throw new Error('From a timer.'); }); await gate('go');",
};

/** What a launcher that runs attempts outside the TaskTracker's thread promises besides. */
export const isolationClauses = [
  clause({
    id: 'LAUNCH-17',
    level: 'MUST',
    text: "When the job's code exits, even with the code 0, or crashes, `run` rejects. The launcher keeps working, even if that happens between two attempts.",
    reason: 'The rest of the split was never read, so the attempt has not succeeded.',
    needs: isIsolated,
    isCostly: true,
    async check({ job, start, mark, pidIn }) {
      const crashes = Object.values(CRASHES).map(
        (code, map) => `if (partition === ${map}) { ${code} }`,
      );
      const local = job(
        copyWith(`async setupMap({ partition }) {
          ${crashes.join('\n')}
          if (partition > 3) return;
          mark('pid', process.pid);
          void gate('exit').then(() => process.exit(0));
        }`),
        { maps: 5 },
      );
      for (const [partition, crash] of Object.keys(CRASHES).entries())
        await expectFailure(`when the job ${crash}`, start(local, { partition }));
      await start(local, { partition: 3 }).ended;
      mark('exit');
      // A thread's exit cannot be seen, and a launcher may keep an idle process from running.
      const [pid, hasTime] = [pidIn('pid'), startTimeBudget({ elapsedMs: 1000 })];
      while (pid !== process.pid && processExists(pid) && hasTime()) await sleep(20);
      if (processExists(pid)) return;
      await sleep(50);
      await start(local, { partition: 4 }).ended;
    },
  }),
  clause({
    id: 'LAUNCH-18',
    level: 'MUST',
    text: "While the job's code is in a busy loop, its progress still arrives, and a kill really stops it, even if the job handles `SIGTERM`.",
    reason:
      'A long loop that reports progress must not time out, and an endless loop must not keep using a core.',
    needs: isIsolated,
    isCostly: true,
    async check({ job, start, mark, isMarked, runAnother }) {
      const spinning = `return { map(_offset, _line, context) {
        if (hasOwnProcess) for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => {});
        while (!isOpen('go')) context.setStatus('spinning');
        mark('survived');
        return [];
      } };`;
      const started = start(job(spinning));
      await started.until('its status arrived', () =>
        started.calls.statusUpdate.some(([{ message }]) => message === 'spinning'),
      );
      try {
        await expectKilled(started, ' in a busy loop');
      } finally {
        mark('go');
      }
      await runAnother();
      expectThat(!isMarked('survived'), "The job's code was still running after run had settled.");
    },
  }),
  clause({
    id: 'LAUNCH-26',
    level: 'MUST',
    text: '`memoryUse` gives the resident bytes of each running attempt, with the programs that it has started, and lists no other attempt.',
    reason: "The TaskTracker ends an attempt that is over its job's limit.",
    needs: {
      description: 'a `memoryUse` method',
      isDeclaredBy: ({ launcher }) => launcher.memoryUse !== undefined,
    },
    isCostly: true,
    async check(subject) {
      const { launcher, job, mark } = subject;
      const listed = async (): Promise<string[]> => [...(await launcher.memoryUse!()).keys()];
      const holding = `const held = Buffer.alloc(${128 * MIB}, 1); ${startProgram(128 * MIB)}
        void gate('go').then(() => held); ${COPY_AT_GATE}`;
      const [large, small] = await Promise.all([
        startAtGate(subject, job(holding)),
        startAtGate(subject, job(COPY_AT_GATE), { partition: 1 }),
      ]);
      const used = await launcher.memoryUse!();
      const [largeBytes = 0, smallBytes = 0] = [large, small].map(({ attempt }) =>
        used.get(attempt),
      );
      const problem = `An attempt that holds 128 MiB, with a program that holds as much, is reported to use ${largeBytes} bytes. One that holds nothing is reported to use ${smallBytes}.`;
      expectThat(smallBytes > 0 && largeBytes - smallBytes >= 224 * MIB, problem);
      expectThat(largeBytes - smallBytes < 640 * MIB, problem);
      await underClause('LAUNCH-14', () => expectKilled(large));
      expectEqual('The attempts listed after one was killed', await listed(), [small.attempt]);
      mark('go');
      await small.ended;
      expectEqual('The attempts listed afterwards', await listed(), []);
    },
  }),
  clause({
    id: 'LAUNCH-28',
    level: 'MUST',
    text: "A process of an attempt's own may print any amount on its stdout and its stderr. None of its stdout reaches the TaskTracker's, and both are in any log.",
    reason:
      'A job calls `console.log`. A pipe that nobody reads would block it, and a protocol on stdout would break.',
    needs: isIsolated,
    isCostly: true,
    async check({ launcher, job, start, isMarked }) {
      const printing = copyWith(`async setupMap({ partition }) {
        if (!hasOwnProcess) return;
        mark('printed');
        const text = partition === 0 ? 'x'.repeat(${2 * MIB}) : '';
        await new Promise((resume) => process.stdout.write(text + '{"to": stdout}', resume));
        await new Promise((resume) => process.stderr.write(text + '{"to": stderr}', resume));
      }`);
      const local = job(printing);
      const { ended, committed } = start(local);
      await ended;
      expectEqual('The part of an attempt that printed', committed(), 'a\tseen\n');
      if (!launcher.taskLog || !isMarked('printed')) return;
      const log = await launcher.taskLog((await succeeded(start(local, { partition: 1 }))).attempt);
      for (const stream of ['stdout', 'stderr'])
        expectThat(log?.includes(`{"to": ${stream}}`), `The log lacks what went to ${stream}.`);
    },
  }),
  clause({
    id: 'LAUNCH-29',
    level: 'SHOULD',
    text: 'A program that an attempt has started ends with the attempt, however that ends, even if it has left the process group or has an empty environment.',
    reason: 'A Streaming script that is left behind uses memory and a core outside any slot.',
    needs: isIsolated,
    isCostly: true,
    examples: [{ attempt: 'succeeds' }, { attempt: 'is killed' }, { attempt: 'exits' }],
    async check(subject, { attempt }) {
      const exiting = attempt === 'exits' ? "gate('exit').then(() => process.exit(1));" : '';
      const bare = `const options = { env: {}, stdio: 'ignore' };
        mark('bare', require('node:child_process').spawn('/bin/sleep', ['120'], options).pid);`;
      const job = subject.job(`${bare} ${startProgram()} ${exiting} ${COPY_AT_GATE}`);
      const started = await startAtGate(subject, job);
      if (attempt === 'is killed') started.kill();
      else subject.mark(attempt === 'exits' ? 'exit' : 'go');
      await Promise.allSettled([started.ended]);
      const pids = ['program', 'bare'].map(subject.pidIn);
      subject.trial.defer(() => isRunning(pids[1]!) && process.kill(pids[1]!));
      await expectSoon('A program was still running', () => !isRunning(...pids));
    },
  }),
  clause({
    id: 'LAUNCH-30',
    level: 'SHOULD',
    text: "Attempts of different jobs share no global variables, and `releaseJob` ends the processes that ran the job's code.",
    reason: "One user's job could otherwise change the results of another's, or read its data.",
    needs: isIsolated,
    isCostly: true,
    async check({ launcher, job, start, pidIn }) {
      const code = (name: string): string => `return { *map() {
        mark('${name}', process.pid);
        yield [globalThis.lastJob ?? 'none', 0];
        globalThis.lastJob = '${name}';
      } };`;
      const second = job(code('second'));
      await succeeded(start(job(code('first'))));
      const { committed } = await succeeded(start(second));
      expectEqual("What a job saw of another's variable", committed(), 'none\t0\n');
      await launcher.releaseJob(second.id);
      await expectSoon("The job's process was still running", () => !isRunning(pidIn('second')));
    },
  }),
];
