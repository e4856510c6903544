import type { Scheduler, SchedulerView } from '@howdah/contracts';
import { expectEqual, expectThat } from '../expect.js';
import { ModelJobTracker } from './model/job-tracker.js';
import { clause } from './subject.js';
import { arrive, drain, mixedWorkloads, workloads, type Workload } from './workloads.js';

const oddWorkloads: readonly Workload[] = [
  { nodes: 1, slots: 1, jobs: [] },
  { nodes: 2, slots: 0, jobs: [{ maps: 1 }] },
  { nodes: 1, slots: 2, reduceSlots: 0, jobs: [{ maps: 2, reduces: 1, taskMs: 0 }] },
  {
    nodes: 1,
    slots: 2,
    jobs: [
      { maps: 1, barredFrom: 1 },
      { maps: 1, slotsEach: 3 },
    ],
  },
  {
    nodes: 2,
    slots: 2,
    jobs: ['constructor', '__proto__', 'Zoë O’Neil'].map((user) => ({ maps: 3, user })),
  },
];

/** How a scheduler treats its view. */
export const mannerClauses = [
  clause({
    id: 'SCHED-10',
    level: 'MUST',
    text: 'Two schedulers from one factory, given the same heartbeats, make the same decisions. So it reads no clock but `nowMs`, draws no unseeded random number, and shares no state with another.',
    reason: 'A simulation replays a failure from its seed, and one process may hold many clusters.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ start }, workload) {
      const models = [await start(workload), await start(workload)] as const;
      for (const model of models) drain(model, arrive(model, workload.jobs));
      for (const [index, { when, decisions }] of models[0].beats.entries()) {
        const again = models[1].beats[index]?.decisions;
        expectEqual(`${when} what a second scheduler decides`, again, decisions);
      }
    },
  }),
  clause({
    id: 'SCHED-11',
    level: 'MUST',
    text: 'It changes nothing in the view. To order the jobs it sorts a copy, and it counts free slots in a variable of its own.',
    reason:
      "Parts of the view are the JobTracker's own, and a scheduler that wraps this one reads the view after it.",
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
    text: 'It uses a view, and the objects and lists in it, only until `assign` returns. What it wants to remember, such as ids and times, it copies.',
    reason:
      'The lists are lazy and belong to one tracker at one moment. Later they tell of tasks that have long since started.',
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
    text: '`assign` does not throw, whatever the view: no jobs, no slots, a job that is `runnable` but has no candidate here, a user called `constructor`, heartbeats at the same instant, or a job that vanishes while its tasks run.',
    reason: 'A scheduler that throws fails every running job.',
    given: workloads,
    examples: oddWorkloads,
    async check({ start }, workload) {
      const model = await start(workload);
      model.run(600);
      for (const job of arrive(model, workload.jobs)) {
        model.heartbeat(1);
        model.jobs.delete(job);
        model.run(600);
      }
    },
  }),
  clause({
    id: 'SCHED-14',
    level: 'SHOULD',
    text: 'At one heartbeat it takes at most 100 candidates from a job of thousands.',
    reason:
      'Every tracker asks several times a second. Work that grows with the tasks makes a large job quadratic.',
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
      arrive(model, workload.jobs);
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
  drain(model, arrive(model, workload.jobs));
}

/** Told the paths, such as `view.jobs.0.user`, at which something is used. */
interface Spy {
  onRead?(path: string): void;
  onWrite?(path: string): void;
}

/** `target`, and all that can be reached from it, with every use told to `spy`. */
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
