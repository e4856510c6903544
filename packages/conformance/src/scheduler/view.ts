import type { Scheduler, SchedulerView } from '@howdah/contracts';
import { expectEqual, expectThat } from '../expect.js';
import { ModelJobTracker } from './model/job-tracker.js';
import { clause } from './subject.js';
import { submitAll, drain, mixedWorkloads, workloads, type Workload } from './workloads.js';

const unusualWorkloads: readonly Workload[] = [
  { nodes: 1, slots: 1, jobs: [] },
  { nodes: 2, slots: 0, jobs: [{ maps: 1 }] },
  { nodes: 1, slots: 2, reduceSlots: 0, jobs: [{ maps: 2, reduces: 1, taskMs: 0 }] },
  {
    nodes: 1,
    slots: 2,
    jobs: [
      { maps: 1, excludedNode: 1 },
      { maps: 1, slotsEach: 3 },
    ],
  },
  {
    nodes: 2,
    slots: 2,
    jobs: ['constructor', '__proto__', 'Zoë O’Neil'].map((user) => ({ maps: 3, user })),
  },
];

/** How a scheduler may use its view. */
export const viewClauses = [
  clause({
    id: 'SCHED-10',
    level: 'MUST',
    text: 'Two schedulers from one factory make the same decisions for the same heartbeats. So a scheduler reads no clock except `nowMs`, uses no unseeded random numbers, and shares no state with another scheduler.',
    reason: 'A simulation replays a failure from its seed, and one process may hold many clusters.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ start }, workload) {
      const models = [await start(workload), await start(workload)] as const;
      for (const model of models) drain(model, submitAll(model, workload.jobs));
      for (const [index, { when, decisions }] of models[0].heartbeats.entries()) {
        const again = models[1].heartbeats[index]?.decisions;
        expectEqual(`${when} what a second scheduler decides`, again, decisions);
      }
    },
  }),
  clause({
    id: 'SCHED-11',
    level: 'MUST',
    text: 'The scheduler changes nothing in the view. To order the jobs it sorts a copy, and it counts free slots in a variable of its own.',
    reason:
      'Parts of the view belong to the JobTracker, and a scheduler that wraps this one reads the same view afterwards.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ create }, workload) {
      let change: string | undefined;
      const onWrite = (path: string): void => void (change ??= path);
      runThrough(await create(), workload, (scheduler, view) => {
        const decisions = scheduler.assign(spyOn(view, 'view', { onWrite }));
        expectThat(!change, `the scheduler changes ${change}.`);
        return decisions;
      });
    },
  }),
  clause({
    id: 'SCHED-12',
    level: 'MUST',
    text: 'The scheduler uses a view, and the objects and lists in it, only until `assign` returns. It copies anything that it needs later, such as ids and times.',
    reason:
      'The lists are lazy, and are correct for one tracker at one moment. Later they may list tasks that have already started.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ create }, workload) {
      let current: SchedulerView;
      let stale: string | undefined;
      runThrough(await create(), workload, (scheduler, view) => {
        current = view;
        const onRead = (path: string): void => void (view === current || (stale ??= path));
        const decisions = scheduler.assign(spyOn(view, 'view', { onRead }));
        expectThat(!stale, `the scheduler reads ${stale} of an earlier heartbeat.`);
        return decisions;
      });
    },
  }),
  clause({
    id: 'SCHED-13',
    level: 'MUST',
    text: '`assign` does not throw for any view, including: no jobs, no slots, a job that is `runnable` but has no candidate here, a user called `constructor`, heartbeats at the same instant, or a job that disappears while its tasks run.',
    reason: 'A scheduler that throws fails every running job.',
    given: workloads,
    examples: unusualWorkloads,
    async check({ start }, workload) {
      const model = await start(workload);
      model.run(600);
      for (const job of submitAll(model, workload.jobs)) {
        model.heartbeat(1);
        model.jobs.delete(job);
        model.run(600);
      }
    },
  }),
  clause({
    id: 'SCHED-14',
    level: 'SHOULD',
    text: 'In one heartbeat the scheduler reads at most 100 candidates of a job that has thousands.',
    reason:
      'Every tracker sends several heartbeats a second. If each one reads all the tasks, a large job takes quadratic time to schedule.',
    async check({ create }) {
      const workload = { nodes: 2, slots: 2, jobs: [{ maps: 2000, inputOn: 1 }] };
      const scheduler = await create();
      let taken = 0;
      const onRead = (path: string): void => void (/candidates\(\)\.next$/.test(path) && taken++);
      const model = new ModelJobTracker(
        {
          assign(view) {
            taken = 0;
            const decisions = scheduler.assign(spyOn(view, 'view', { onRead }));
            expectThat(taken <= 100, `the scheduler takes ${taken} candidates, for 2 slots.`);
            return decisions;
          },
        },
        workload,
      );
      submitAll(model, workload.jobs);
    },
  }),
];

/** Runs a workload with each heartbeat going through `assign`. */
function runThrough(
  scheduler: Scheduler,
  workload: Workload,
  assign: (scheduler: Scheduler, view: SchedulerView) => ReturnType<Scheduler['assign']>,
): void {
  const model = new ModelJobTracker({ assign: (view) => assign(scheduler, view) }, workload);
  drain(model, submitAll(model, workload.jobs));
}

/** Called with the path of each property that is read or written, such as `view.jobs.0.user`. */
interface Spy {
  onRead?(path: string): void;
  onWrite?(path: string): void;
}

/** A proxy that reports to `spy` every use of `target`, and of the objects inside it. */
function spyOn<T extends object>(target: T, path: string, spy: Spy): T {
  // The same member must be the same object each time, since a scheduler may use it as a key.
  const members = new Map<unknown, unknown>();
  const pathOf = (key: string | symbol): string => `${path}.${String(key)}`;
  return new Proxy(target, {
    get(_, key) {
      spy.onRead?.(pathOf(key));
      const value: unknown = Reflect.get(target, key);
      if (typeof value === 'function' && Object.hasOwn(target, key)) {
        return (type: unknown) => spyOnList(value(type), `${pathOf(key)}()`, spy);
      }
      if (typeof value !== 'object' || value === null) return value;
      if (!members.has(value)) members.set(value, spyOn(value, pathOf(key), spy));
      return members.get(value);
    },
    defineProperty(_, key, descriptor) {
      spy.onWrite?.(pathOf(key));
      return Reflect.defineProperty(target, key, descriptor);
    },
    deleteProperty(_, key) {
      spy.onWrite?.(pathOf(key));
      return Reflect.deleteProperty(target, key);
    },
  });
}

function* spyOnList(list: Iterable<unknown>, path: string, spy: Spy): Generator<unknown> {
  for (const item of list) {
    spy.onRead?.(`${path}.next`);
    yield item;
  }
}
