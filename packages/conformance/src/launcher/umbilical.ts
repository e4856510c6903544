import type { AttemptId, MapCompletion, TaskEvent, TaskStatus } from '@howdah/contracts';
import { expectEqual, expectThat, show } from '../expect.js';
import { upTo } from '../payloads.js';
import { COPY, linesOf } from './jobs.js';
import { clause, never } from './subject.js';

/** A request that the attempt makes, and that the clause answers when it chooses. */
function pendingRequest(): { ask(): Promise<void>; isAsked(): boolean; answer(): void } {
  let isAsked = false;
  let answer!: () => void;
  const answered = new Promise<void>((resolve) => (answer = resolve));
  return { ask: () => ((isAsked = true), answered), isAsked: () => isAsked, answer };
}

/** The umbilical: the calls from an attempt to its TaskTracker. */
export const umbilicalClauses = [
  clause({
    id: 'LAUNCH-9',
    level: 'MUST',
    text: "The attempt's last `statusUpdate` arrives complete before `run` resolves, with every counter an exact `bigint`.",
    reason:
      "A job's counters are the sum of these, and JSON has no `bigint`. The update also lists the attempt's files, which the job needs in order to commit.",
    async check({ job, start }) {
      const counting = `return { map(_offset, _line, context) {
        context.counter('Own', 'LARGE').increment(2n ** 60n + 1n);
        return [];
      } };`;
      let last: TaskStatus | undefined;
      await start(job(counting), { umbilical: { statusUpdate: (status) => (last = status) } })
        .ended;
      const counter = last?.counters.find(({ name }) => name === 'LARGE');
      expectEqual("The job's counter, in the last update,", counter?.value, 2n ** 60n + 1n);
      expectEqual('The number of files, in the last update,', last?.files?.length, 1);
    },
  }),
  clause({
    id: 'LAUNCH-10',
    level: 'MUST',
    text: 'Each event that the attempt reports reaches `report`, once and in order.',
    reason: 'Traces and diagrams are drawn from them.',
    async check({ job, start }) {
      const events: TaskEvent[] = [];
      const umbilical = { report: (event: TaskEvent) => void events.push(event) };
      await start(job(COPY, { reduces: 1 }), { input: linesOf(2000), umbilical }).ended;
      const spills = events.flatMap((event) => (event.type === 'map.spilled' ? [event] : []));
      const records = spills.reduce((sum, spill) => sum + spill.records, 0);
      expectEqual('The number of records in the spills that were reported', records, 2000);
      expectEqual(
        'The order of the spills',
        spills.map(({ spill }) => spill),
        upTo(spills.length),
      );
    },
  }),
  clause({
    id: 'LAUNCH-11',
    level: 'MUST',
    text: "A reduce's calls of `mapCompletions` and `fetchFailed` reach the umbilical, and the answers reach the reduce.",
    reason:
      'That is how a reduce finds map output, and how a map whose output is lost gets run again.',
    async check({ job, start, closingAddress }) {
      const [first, second] = [0, 1].map((map) => `attempt_202601010000_0001_m_00000${map}_0`);
      const failureReport = pendingRequest();
      const [asked, reportedMaps] = [new Set<number>(), new Set<AttemptId>()];
      async function mapCompletions(from: number): Promise<MapCompletion[]> {
        expectThat(!asked.has(from), `mapCompletions was asked twice from number ${from}.`);
        asked.add(from);
        // A reduce that is told of `isObsolete` does not try to copy that output.
        const obsolete = { attempt: second!, map: 1, address: closingAddress, isObsolete: true };
        if (from === 0) return [obsolete, { attempt: first!, map: 0, address: closingAddress }];
        if (from !== 2) return never();
        // Both maps are then given up, so that the reduce can end with nothing to copy.
        await failureReport.ask();
        return [first!, second!].map((attempt, map) => ({ attempt, map }));
      }
      const fetchFailed = (map: AttemptId): void => (reportedMaps.add(map), failureReport.answer());
      const umbilical = { mapCompletions, fetchFailed };
      await start(job(COPY, { reduces: 1 }), { type: 'reduce', umbilical }).ended;
      expectEqual('The maps whose output could not be copied', [...reportedMaps], [first]);
    },
  }),
  clause({
    id: 'LAUNCH-12',
    level: 'MUST',
    text: 'The attempt commits only once `commitPending` has resolved.',
    reason:
      'If a task has a speculative attempt, the JobTracker gives only one of the two permission to commit.',
    async check({ job, start, runAnother }) {
      const permission = pendingRequest();
      const { until, ended, committed } = start(job(COPY), {
        umbilical: { commitPending: permission.ask },
      });
      await until('commitPending was called', permission.isAsked);
      await runAnother();
      expectThat(
        !committed(),
        `It committed ${show(committed())} before it had permission to commit.`,
      );
      permission.answer();
      await ended;
      expectEqual('Once it has permission, the committed part', committed(), 'a\tseen\n');
    },
  }),
  clause({
    id: 'LAUNCH-13',
    level: 'MUST',
    text: 'In skipping mode the attempt processes no record until `reportNextRecordRange` has resolved.',
    reason:
      'The record may crash the process, so the TaskTracker must already know which record it is.',
    async check({ job, start, runAnother, isMarked }) {
      const rangeReport = pendingRequest();
      const { until, ended } = start(job("return { map() { mark('mapped'); return []; } };"), {
        skipping: { bad: [], suspect: [] },
        umbilical: { reportNextRecordRange: rangeReport.ask },
      });
      await until('reportNextRecordRange was called', rangeReport.isAsked);
      await runAnother();
      expectThat(
        !isMarked('mapped'),
        'A record was mapped before reportNextRecordRange had resolved.',
      );
      rangeReport.answer();
      await ended;
    },
  }),
];
