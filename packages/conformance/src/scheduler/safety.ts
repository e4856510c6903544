import { expectThat } from '../expect.js';
import type { Rule } from './model/rules.js';
import { clause, type SchedulerSubject } from './subject.js';
import { arrive, drain, mixedWorkloads, workloads, type Workload } from './workloads.js';

/** The part of a clause that runs workloads, and watches one of the model's rules. */
function watching(
  rule: Rule,
): Pick<Parameters<typeof clause<Workload>>[0], 'given' | 'examples' | 'check'> {
  return {
    given: workloads,
    examples: mixedWorkloads,
    async check({ start }: SchedulerSubject, workload: Workload) {
      const model = await start(workload);
      drain(model, arrive(model, workload.jobs));
      const problem = model.breaches.get(rule);
      expectThat(problem === undefined, problem ?? '');
    },
  };
}

/** What no decision may do. */
export const safetyClauses = [
  clause({
    id: 'SCHED-1',
    level: 'MUST',
    text: '`assign` returns an array, at once. Each element is a `launch` or a `preempt`, with a `reason` that is not empty.',
    reason:
      'The reply to the heartbeat is waiting, and the reason is how people learn why a task ran where it did.',
    ...watching('form'),
  }),
  clause({
    id: 'SCHED-2',
    level: 'MUST',
    text: 'It launches only tasks that `candidates` offers in this view, and each at most once.',
    reason:
      'The list already leaves out running tasks, early reduces and barred hosts. The JobTracker fails its jobs rather than obey any other launch.',
    ...watching('candidates'),
  }),
  clause({
    id: 'SCHED-3',
    level: 'MUST',
    text: "The launches of each type, at `slotsEach` slots apiece, fit in the tracker's `free` slots of that type. A preemption frees no slot until a later heartbeat.",
    reason:
      "Slots stand for a machine's memory and cores. The view does not count the scheduler's own launches.",
    ...watching('slots'),
  }),
  clause({
    id: 'SCHED-4',
    level: 'MUST',
    text: 'It preempts only attempts that `runningAttempts` lists in this view, and each at most once. A preempted attempt leaves that list at once, but counts as `running` until it has died.',
    reason: 'An attempt that was seen at an earlier heartbeat may have ended since.',
    ...watching('victims'),
  }),
  clause({
    id: 'SCHED-5',
    level: 'MUST',
    text: 'Made with no arguments, it accepts any small job in the queue `default`, from any user: `checkJobSubmission` is absent, or returns.',
    reason:
      'A scheduler that is named on the command line gets no options, and must be of use as it is.',
    ...watching('acceptance'),
  }),
];
