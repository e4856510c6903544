import { expectEqual, expectThat } from '../expect.js';
import { COPY_AT_GATE } from './jobs.js';
import { clause, expectFailure, isIsolated, startAtGate } from './subject.js';

/** Attempts that are killed, or that exit. */
export const killingClauses = [
  clause({
    id: 'LAUNCH-14',
    level: 'MUST',
    text: "When `signal` is aborted, `run` rejects, even if the job's code waits forever. Other attempts continue.",
    reason:
      'A kill frees the slot of an attempt that was preempted, timed out, or was slower than another attempt of its task.',
    async check(subject) {
      const job = subject.job(COPY_AT_GATE);
      const [killed, other] = await Promise.all([
        startAtGate(subject, job, { partition: 0 }),
        startAtGate(subject, job, { partition: 1 }),
      ]);
      killed.kill();
      await expectFailure('after a kill', killed);
      subject.mark('go');
      await other.ended;
    },
  }),
  clause({
    id: 'LAUNCH-15',
    level: 'MUST',
    text: "If `signal` is aborted before the attempt has begun, `run` rejects and the job's code does not run.",
    reason:
      'A kill may come while the scratch space is being created, and the abort event is sent only once.',
    examples: [{ killed: 'before the call' }, { killed: 'just after the call' }],
    async check({ job, start, isMarked }, { killed }) {
      const signal = killed === 'before the call' ? AbortSignal.abort() : undefined;
      const started = start(job("return { map() { mark('mapped'); return []; } };"), { signal });
      started.kill();
      await expectFailure('after a kill', started);
      expectThat(!signal || !isMarked('mapped'), "The job's code ran, though it had been killed.");
    },
  }),
  clause({
    id: 'LAUNCH-16',
    level: 'MUST',
    text: 'Once `run` has settled, the attempt makes no call on its umbilical and commits nothing.',
    reason: 'By then its slot and its task may belong to other attempts.',
    async check(subject) {
      const calls: string[] = [];
      const note = (call: string) => async (): Promise<void> => void calls.push(call);
      const umbilical = {
        statusUpdate: note('statusUpdate'),
        commitPending: note('commitPending'),
      };
      const started = await startAtGate(subject, subject.job(COPY_AT_GATE), { umbilical });
      started.kill();
      await Promise.allSettled([started.ended]);
      calls.length = 0;
      subject.mark('go');
      // A launcher that is quicker than the gate would leave no time for a late call.
      await subject.start(subject.job(WAIT_A_MOMENT)).ended;
      expectEqual('The calls that came afterwards', calls, []);
      expectEqual('What it committed', started.committed(), undefined);
    },
  }),
  clause({
    id: 'LAUNCH-17',
    level: 'MUST',
    text: "When the job's code exits, even with the code 0, `run` rejects and the launcher keeps working.",
    reason: 'The rest of the split was never read, so the attempt has not succeeded.',
    needs: isIsolated,
    async check({ job, start, runAnother }) {
      await expectFailure(
        'when the job exits',
        start(job('return { map() { process.exit(0); } };')),
      );
      await runAnother();
    },
  }),
  clause({
    id: 'LAUNCH-18',
    level: 'MUST',
    text: "While the job's code is in a busy loop, its progress still arrives, and a kill really stops it.",
    reason:
      'A long loop that reports progress must not time out, and an endless loop must not keep using a core.',
    needs: isIsolated,
    async check({ job, start, mark, isMarked, runAnother }) {
      const spinning = `return { map(_offset, _line, context) {
        while (!isOpen('go')) context.setStatus('spinning');
        mark('survived');
        return [];
      } };`;
      let message = '';
      const started = start(job(spinning), {
        umbilical: { statusUpdate: (status) => (message = status.message) },
      });
      await started.until('its status arrived', () => message === 'spinning');
      started.kill();
      await expectFailure('after a kill', started);
      mark('go');
      await runAnother();
      expectThat(!isMarked('survived'), "The job's code was still running after run had settled.");
    },
  }),
];

const WAIT_A_MOMENT = `return {
  setupMap: () => new Promise((resume) => setTimeout(resume, 20)),
  *map(_offset, line) { yield [line, 'seen']; },
};`;
