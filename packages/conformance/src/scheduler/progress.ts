import fc from 'fast-check';
import { expectThat } from '../expect.js';
import { HEARTBEAT_MS } from './model/job-tracker.js';
import { clause } from './subject.js';
import {
  submitAll,
  between,
  expectFinish,
  mixedWorkloads,
  STALL_LIMIT_MS,
  workloads,
} from './workloads.js';

const IDLE_MS = 5000;

/** Liveness: every job eventually finishes. */
export const progressClauses = [
  clause({
    id: 'SCHED-6',
    level: 'MUST',
    text: 'If heartbeats continue and no more jobs arrive, every job finishes, whatever its user, priority, size or `slotsEach`, and even if its input is on no tracker. If no short task succeeds for a minute of `nowMs`, the scheduler counts as stalled.',
    reason:
      'A wait for a better slot must end, and preemption must leave tasks time to finish. A job that only waits gives its user no error.',
    given: workloads,
    examples: mixedWorkloads,
    async check({ start }, workload) {
      const model = await start(workload);
      expectFinish(model, submitAll(model, workload.jobs));
    },
  }),
  clause({
    id: 'SCHED-7',
    level: 'MUST',
    text: "Tasks that become pending again are run again: a task that the scheduler has launched before, the tasks of a lost tracker, and a map whose output is lost while its job's reduce holds the last reduce slot.",
    reason: 'The reduce waits for that map, and every other job waits for the reduce.',
    given: fc.record({ nodes: between(1, 3), maps: between(2, 6), otherMaps: between(1, 6) }),
    examples: [
      { nodes: 1, maps: 4, otherMaps: 1 },
      { nodes: 2, maps: 6, otherMaps: 2 },
    ],
    async check({ start }, { nodes, maps, otherMaps }) {
      const model = await start({ nodes, slots: 1 });
      const first = model.submit({ maps, reduces: nodes, taskMs: 900 });
      model.run(STALL_LIMIT_MS, () => first.running('reduce').length > 0);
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
    text: 'A job finishes even if later jobs with the same user, priority and size keep arriving.',
    reason:
      'A policy may prefer short or urgent jobs. But if the newer job wins a tie, an ordinary job starves on any busy cluster.',
    given: fc.record({ nodes: between(1, 2), slots: between(1, 2), maps: between(1, 4) }),
    examples: [{ nodes: 1, slots: 1, maps: 2 }],
    async check({ start }, { maps, ...cluster }) {
      const model = await start(cluster);
      const first = model.submit({ maps, taskMs: HEARTBEAT_MS });
      while (!first.isDone && model.elapsedMs < STALL_LIMIT_MS) {
        while (model.jobs.size < 10) model.submit(first.description);
        model.run(HEARTBEAT_MS);
      }
      const done = `only ${first.finished('map')} of its ${maps} maps are done`;
      expectThat(first.isDone, `The first job starves: after a minute of later jobs, ${done}.`);
    },
  }),
  clause({
    id: 'SCHED-9',
    level: 'SHOULD',
    text: 'An idle tracker gets a map within 5 s if any job has one for it, even if the preferred job has none, or the input is far away.',
    reason:
      'One job that cannot use a machine should not keep it idle, and a small job should not wait longer for a slot than it takes to run.',
    given: fc.record({ maps: between(1, 8), otherMaps: between(1, 8), inputOn: between(1, 4) }),
    examples: [{ maps: 3, otherMaps: 8, inputOn: 3 }],
    async check({ start }, { maps, otherMaps, inputOn }) {
      const model = await start({ nodes: 2, slots: 1 });
      model.submit({ maps, excludedNode: 2 });
      const other = model.submit({ maps: otherMaps + 1, inputOn });
      model.run(IDLE_MS + HEARTBEAT_MS);
      const problem = `After 5 s node2 is still idle, though ${other.id} has maps that may run there.`;
      expectThat(model.attemptsOn(2).length > 0, problem);
    },
  }),
];
