import { PRIORITIES } from '@howdah/contracts';
import fc from 'fast-check';
import { expectEqual, expectThat } from '../../expect.js';
import { mixedWorkloads } from '../inputs/fixed.js';
import { between, someWorkloads } from '../inputs/random.js';
import { clause } from '../subject.js';
import { drain, play, submitAll } from '../workloads.js';
import { expectFarMapsLast, expectNoPreemption, expectSingleReduces, FILL_MS } from './common.js';

/** Hadoop's `JobQueueTaskScheduler`. */
export const fifoClauses = [
  clause({
    id: 'FIFO-1',
    level: 'MUST',
    text: 'Jobs are served by priority, and then in the order of submission. No job gets a map while a job ahead of it has a map for that tracker.',
    reason: 'The order is all that FIFO promises its users.',
    given: fc.array(fc.record({ maps: between(1, 4), priority: fc.constantFrom(...PRIORITIES) }), {
      minLength: 2,
      maxLength: 5,
    }),
    examples: [
      [
        { maps: 3, priority: 'LOW' },
        { maps: 2, priority: 'NORMAL' },
        { maps: 1, priority: 'NORMAL' },
        { maps: 2, priority: 'VERY_HIGH' },
      ] as const,
      [...PRIORITIES, ...PRIORITIES.toReversed(), ...PRIORITIES].map((priority) => ({
        maps: 1,
        priority,
      })),
    ].map((jobs) => [...jobs]),
    async check({ start }, descriptions) {
      const model = await start({ nodes: 2, slots: 2 });
      const jobs = descriptions.map((description) => model.submit({ ...description, taskMs: 600 }));
      drain(model, jobs);
      const rank = (number: number): number =>
        PRIORITIES.indexOf(descriptions[number - 1]!.priority);
      const expected = descriptions.flatMap(({ maps }, index) =>
        Array<number>(maps).fill(index + 1),
      );
      expectEqual(
        'With the jobs numbered from 1, the order in which their maps start',
        model.heartbeats.flatMap(({ launched }) =>
          launched.map(({ task }) => jobs.indexOf(task.job) + 1),
        ),
        expected.sort((a, b) => rank(a) - rank(b)),
      );
    },
  }),
  clause({
    id: 'FIFO-2',
    level: 'MUST',
    text: 'The first job takes an off-switch map. It does not wait for a better slot, or give the slot to a later job whose input is near.',
    reason:
      'Changing the order to get better locality is delay scheduling, which is another policy.',
    async check({ start }) {
      const model = await start({ nodes: 2, slots: 2 });
      const first = model.submit({ maps: 10, inputOn: 2 });
      model.submit({ maps: 10, inputOn: 1 });
      const given = model.heartbeat(1).launched[0]?.task.job.id ?? 'no job';
      const problem = `The first map on node1 should go to ${first.id}, whose input is on another rack`;
      expectThat(given === first.id, `${problem}, but goes to ${given}.`);
    },
  }),
  clause({
    id: 'FIFO-3',
    level: 'MUST',
    text: 'An off-switch or speculative map is the last map that is launched in its heartbeat.',
    reason:
      'The next tracker may be nearer to the input of the other maps, or may be able to run first attempts.',
    ...someWorkloads,
    examples: [
      { nodes: 2, slots: 4, jobs: [{ maps: 20, inputOn: 2, taskMs: 900 }] },
      { nodes: 3, slots: 2, jobs: [{ maps: 4, isSlow: true, taskMs: 900 }] },
    ],
    async check({ start }, workload) {
      const model = await start(workload);
      play(model, workload);
      expectFarMapsLast(model);
    },
  }),
  clause({
    id: 'FIFO-4',
    level: 'MUST',
    text: 'At most one reduce is launched in each heartbeat.',
    reason: "Reduces on one machine share that machine's network link for the whole shuffle.",
    ...someWorkloads,
    examples: mixedWorkloads,
    async check({ start }, workload) {
      const model = await start(workload);
      play(model, workload);
      expectSingleReduces(model);
    },
  }),
  clause({
    id: 'FIFO-5',
    level: 'MUST',
    text: "In one heartbeat, an idle tracker of an idle cluster gets `ceil(slots × unfinished maps / the cluster's map slots)` local maps, but no more than it has slots.",
    reason: 'A small job spreads over the cluster, and a large one fills it without delay.',
    given: fc.record({ nodes: between(1, 10), slots: between(1, 4), maps: between(1, 50) }),
    examples: [10, 11, 31].map((maps) => ({ nodes: 10, slots: 4, maps })),
    async check({ start }, { nodes, slots, maps }) {
      const model = await start({ nodes, slots });
      model.submit({ maps, inputOn: 1 });
      const expected = Math.min(slots, Math.ceil(maps / nodes));
      expectEqual(
        'The number of maps given to node1',
        model.heartbeat(1).launched.length,
        expected,
      );
    },
  }),
  clause({
    id: 'FIFO-6',
    level: 'MUST',
    text: 'The scheduler never preempts, not even for a job of higher priority.',
    reason: 'Under FIFO, work that has started is never thrown away.',
    async check({ start }) {
      const model = await start({ nodes: 2, slots: 2 });
      submitAll(model, [
        { maps: 8, priority: 'VERY_LOW' },
        { maps: 8, priority: 'VERY_HIGH', user: 'bob' },
      ]);
      model.run(10 * FILL_MS);
      expectNoPreemption(model);
    },
  }),
];
