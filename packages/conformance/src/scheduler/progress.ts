import fc from 'fast-check';
import { expectThat } from '../expect.js';
import { HEARTBEAT_MS } from './model/job-tracker.js';
import { clause } from './subject.js';
import {
  arrive,
  between,
  expectFinish,
  mixedWorkloads,
  PATIENCE_MS,
  workloads,
} from './workloads.js';

const IDLE_MS = 5000;

/** That work gets done. */
export const progressClauses = [
  clause({
    id: 'SCHED-6',
    level: 'MUST',
    text: 'While heartbeats go on and no more jobs come, every job finishes, whatever its user, priority, size or `slotsEach`, and even if its input is on no tracker. A minute of `nowMs` without the success of any short task counts as a stall.',
    reason:
      'A wait for a better slot must end, and preemption must leave tasks time to finish. Nobody is told of a job that merely waits.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ start }, workload) {
      const model = await start(workload);
      expectFinish(model, arrive(model, workload.jobs));
    },
  }),
  clause({
    id: 'SCHED-7',
    level: 'MUST',
    text: "Work that comes back is run again: a task that it has launched before, the tasks of a lost tracker, and a map whose output is lost while its job's reduce holds the last reduce slot.",
    reason: 'The reduce waits for that map, and every other job waits for the reduce.',
    given: fc.record({ nodes: between(1, 3), maps: between(2, 6), otherMaps: between(1, 6) }),
    examples: [
      { nodes: 1, maps: 4, otherMaps: 1 },
      { nodes: 2, maps: 6, otherMaps: 2 },
    ],
    async check({ start }, { nodes, maps, otherMaps }) {
      const model = await start({ nodes, slots: 1 });
      const first = model.submit({ maps, reduces: nodes, taskMs: 900 });
      model.run(PATIENCE_MS, () => first.running('reduce').length > 0);
      const second = model.submit({
        maps: otherMaps,
        reduces: 1,
        taskMs: 900,
        user: 'bob',
        priority: 'HIGH',
      });
      model.loseOutputs(1);
      if (nodes > 1) model.loseNode(nodes);
      expectFinish(model, [first, second]);
    },
  }),
  clause({
    id: 'SCHED-8',
    level: 'MUST',
    text: 'A job finishes even though later jobs just like it (the same user, priority and size) never stop coming.',
    reason:
      'A policy may favour short or urgent jobs. But if newcomers win ties, an ordinary job starves on any busy cluster.',
    given: fc.record({ nodes: between(1, 2), slots: between(1, 2), maps: between(1, 4) }),
    examples: [{ nodes: 1, slots: 1, maps: 2 }],
    async check({ start }, { maps, ...cluster }) {
      const model = await start(cluster);
      const first = model.submit({ maps, taskMs: HEARTBEAT_MS });
      while (!first.isDone && model.elapsedMs < PATIENCE_MS) {
        while (model.jobs.size < 10) model.submit(first.sketch);
        model.run(HEARTBEAT_MS);
      }
      const done = `only ${first.finished('map')} of its ${maps} maps are done`;
      expectThat(first.isDone, `The first job starves: after a minute of later jobs, ${done}.`);
    },
  }),
  clause({
    id: 'SCHED-9',
    level: 'SHOULD',
    text: 'A tracker that runs nothing gets a map within 5 s if any job has one for it, even when the favoured job has none, or the input is far away.',
    reason:
      'One job that cannot use a machine should not keep it idle, and a small job should not wait longer for a slot than it takes to run.',
    given: fc.record({ maps: between(1, 8), otherMaps: between(1, 8), inputOn: between(1, 4) }),
    examples: [{ maps: 3, otherMaps: 8, inputOn: 3 }],
    async check({ start }, { maps, otherMaps, inputOn }) {
      const model = await start({ nodes: 2, slots: 1 });
      model.submit({ maps, barredFrom: 2 });
      const other = model.submit({ maps: otherMaps + 1, inputOn });
      model.run(IDLE_MS + HEARTBEAT_MS);
      const problem = `After 5 s node2 is still idle, though ${other.id} has maps that may run there.`;
      expectThat(model.attemptsOn(2).length > 0, problem);
    },
  }),
];
