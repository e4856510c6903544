import { messageOf } from '@howdah/contracts';
import { expectCode, expectEqual, expectThat, show } from '../expect.js';
import { COPY, COPY_AT_GATE, COPY_THEN_THROW } from './jobs.js';
import { clause, expectFailure, startAtGate } from './subject.js';

/** Running an attempt, and reporting its result. */
export const runningClauses = [
  clause({
    id: 'LAUNCH-1',
    level: 'MUST',
    text: '`run` runs the attempt, and resolves only after the attempt has succeeded and committed.',
    reason: "The TaskTracker reports success at once, and the job then takes the attempt's files.",
    async check({ job, start }) {
      const { ended, committed } = start(job(COPY), { input: 'b\na\n' });
      await ended;
      expectEqual('Once run has resolved, the committed part', committed(), 'b\tseen\na\tseen\n');
    },
  }),
  clause({
    id: 'LAUNCH-2',
    level: 'MUST',
    text: 'The attempt gets its job and its task unchanged, whatever characters the configuration holds and however large it is.',
    reason:
      'A command line or an environment variable would truncate it, and show it to other users.',
    async check({ job, start }) {
      const odd = ' a=b, "c" $d\\e\n\0 日本 ';
      const echo = `return { *map(_offset, _line, { conf, attempt, partition }) {
        yield [JSON.stringify([conf.odd, conf.long?.length, attempt, partition]), 0];
      } };`;
      const local = job(echo, { conf: { odd, long: 'x'.repeat(300_000) } });
      const { attempt, ended, committed } = start(local, { partition: 1 });
      await ended;
      const expected = `${JSON.stringify([odd, 300_000, attempt, 1])}\t0\n`;
      expectEqual('What the job saw of its keys, its id and its number', committed(), expected);
      const outdated = start(job(COPY), { fileVersion: 'an earlier one' });
      await expectFailure("when the split's fileVersion is not its file's", outdated);
    },
  }),
  clause({
    id: 'LAUNCH-3',
    level: 'MUST',
    text: "When the job's code throws, `run` rejects with an error whose message contains what was thrown.",
    reason: "That message is the user's only information about the failure.",
    async check({ job, start }) {
      const message = messageOf(
        await expectFailure('when the job throws', start(job(COPY_THEN_THROW))),
      );
      const problem = `The job threw "An error in the job.", but the message is ${show(message)}.`;
      expectThat(message.includes('An error in the job.'), problem);
    },
  }),
  clause({
    id: 'LAUNCH-4',
    level: 'MUST',
    text: 'When a `HowdahError` ends the attempt, `run` rejects with its code.',
    reason: "An outage of the cluster must not use up the task's attempts.",
    async check({ job, start }) {
      const outage = `return { map() {
        throw Object.assign(new Error('No DataNode is up.'), { name: 'HowdahError', code: 'NO_DATANODES' });
      } };`;
      await expectCode('run', () => start(job(outage)).ended, 'NO_DATANODES');
    },
  }),
  clause({
    id: 'LAUNCH-5',
    level: 'MUST',
    text: 'After an attempt has failed, later attempts run normally, including those of the same job.',
    reason:
      'A task is tried four times, and one bad job must not take a TaskTracker out of service.',
    async check({ job, start }) {
      const failsOnBadLine = job(`return { *map(_offset, line) {
        if (line === 'bad') throw new Error('A bad line.');
        yield [line, 'seen'];
      } };`);
      await expectFailure('when the job throws', start(failsOnBadLine, { input: 'bad\n' }));
      const { ended, committed } = start(failsOnBadLine, { input: 'good\n' });
      await ended;
      expectEqual("The second attempt's part", committed(), 'good\tseen\n');
    },
  }),
  clause({
    id: 'LAUNCH-6',
    level: 'MUST',
    text: "The job's code is evaluated again for each attempt.",
    reason: 'Otherwise the output would depend on which attempts happened to share a TaskTracker.',
    async check({ job, start }) {
      const counting = job("let lines = 0; return { *map() { yield ['line', ++lines]; } };");
      for (const partition of [0, 1]) {
        const { ended, committed } = start(counting, { partition });
        await ended;
        expectEqual(`What map ${partition} counted from zero`, committed(), 'line\t1\n');
      }
    },
  }),
  clause({
    id: 'LAUNCH-7',
    level: 'MUST',
    text: 'Any number of attempts can run at the same time, and they do not affect each other.',
    reason:
      'The TaskTracker counts the slots. A reduce may wait for a map that has not started yet.',
    async check(subject) {
      const job = subject.job(COPY_AT_GATE);
      const both = await Promise.all(
        [0, 1].map((partition) =>
          startAtGate(subject, job, { partition, input: `${partition}\n` }),
        ),
      );
      subject.mark('go');
      await Promise.all(both.map(({ ended }) => ended));
      const parts = both.map(({ committed }) => committed());
      expectEqual('The two parts', parts, ['0\tseen\n', '1\tseen\n']);
    },
  }),
  clause({
    id: 'LAUNCH-8',
    level: 'SHOULD',
    text: "The files in the job's `cache` are copied to local paths, which `cachedFile` returns.",
    reason: 'Jobs that use `--files`, and most Streaming jobs, fail without them.',
    async check({ job, start, file }) {
      const reading = `return { *map(_offset, _line, context) {
        yield [fs.readFileSync(context.cachedFile('side'), 'utf8'), 0];
      } };`;
      const cache = [{ name: 'side', kind: 'file', source: file('table') }] as const;
      const { ended, committed } = start(job(reading, { cache }));
      await ended;
      expectEqual('What the job read from its cached file', committed(), 'table\t0\n');
    },
  }),
];
