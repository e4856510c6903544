import type { HowdahEvent } from '@howdah/contracts';
import type { PlanRandom } from './plan-random.js';
import type { FaultEffect, PlannedFault } from './plan.js';

/** Shrinking tries every subset of a plan's faults, so they are few. */
export const MAX_FAULTS = 7;

/** What the faults of a plan can affect. */
export interface Targets {
  readonly nodes: readonly string[];
  /** The hosts of the HDFS clients. */
  readonly clients: readonly string[];
  readonly hasJobs: boolean;
  /** Whether the block scanner may run, without which a corrupt replica may never be found. */
  readonly mayScan: boolean;
  /** The possible durations of a fault. The longest is enough for a node to be declared dead. */
  readonly outagesMs: readonly number[];
}

/** An event to wait for, and about how often it comes in a run. */
type Trigger = readonly [HowdahEvent['type'], number];
type Draft = FaultEffect & { readonly host: string; readonly triggers?: readonly Trigger[] };

const HDFS_TRIGGERS: readonly Trigger[] = [
  ['namespace.changed', 5],
  ['block.allocated', 5],
  ['pipeline.opened', 6],
  ['block.committed', 8],
  ['block.read', 3],
  ['checkpoint.step', 4],
];
const JOB_TRIGGERS: readonly Trigger[] = [
  ['namespace.changed', 30],
  ['job.submitted', 1],
  ['attempt.assigned', 5],
  ['attempt.started', 5],
  ['attempt.ended', 4],
  ['shuffle.copied', 3],
  ['attempt.commit-granted', 2],
];
/** A fault that waits for one of these events interrupts the recovery from an earlier fault. */
const HDFS_RECOVERY_TRIGGERS: readonly Trigger[] = [
  ['host.restarted', 2],
  ['pipeline.failed', 1],
  ['replica.copy-ordered', 2],
];
const JOB_RECOVERY_TRIGGERS: readonly Trigger[] = [
  ['host.restarted', 2],
  ['tasktracker.lost', 1],
];

/** Draws the faults of a plan. Most wait for an event, since little can go wrong in an idle cluster. */
export function drawFaults(random: PlanRandom, targets: Targets): PlannedFault[] {
  const { hasJobs, outagesMs } = targets;
  const [usual, recoveries] = hasJobs
    ? [JOB_TRIGGERS, JOB_RECOVERY_TRIGGERS]
    : [HDFS_TRIGGERS, HDFS_RECOVERY_TRIGGERS];
  return random.list(2, MAX_FAULTS, (index) => {
    const draw = hasJobs && !random.oneIn(5) ? drawJobFault : drawHdfsFault;
    const { triggers = random.oneIn(6) ? recoveries : usual, ...effect } = draw(random, targets);
    const trigger = triggers.length > 0 && random.pick(...triggers);
    const isAimed = targets.nodes.includes(effect.host) && !random.oneIn(3);
    return {
      id: index + 1,
      ...effect,
      ...(trigger && {
        after: { event: trigger[0], count: random.integer(1, trigger[1]), isAimed },
      }),
      delayMs: trigger ? random.integer(0, random.pick(0, 3, 15, 15, 100, 500)) : 0,
      durationMs: effect.kind === 'straggler' ? 10_000 : random.pick(...outagesMs),
    };
  });
}

function drawHdfsFault(random: PlanRandom, targets: Targets): Draft {
  const { nodes, clients, hasJobs, mayScan } = targets;
  const node = random.pick(...nodes);
  const host = random.pick(
    node,
    node,
    node,
    'namenode',
    'namenode',
    random.pick('secondary', node),
  );
  // A job must survive crashes and partitions, but not a NameNode that refuses edits.
  const diskHost = hasJobs ? node : host;
  const other = random.pick('namenode', ...clients, ...nodes);
  const client = random.pick(...clients, node);
  const leaveBytes = random.pick(0, random.integer(0, 500));
  const moment = random.pick('before', 'after');
  const method = random.pick('writer.append', 'writer.sync', 'create', 'read', 'rename', 'delete');
  const afterCommit = [['block.committed', 8]] as const;
  return random.pick<Draft>(
    { kind: random.pick('kill', 'crash', 'power-loss'), host },
    { kind: random.pick('kill', 'crash', 'power-loss'), host: random.pick(host, client) },
    { kind: 'crash-in-call', host, call: random.integer(1, 10), moment },
    { kind: 'blackout', host: 'namenode', triggers: afterCommit },
    { kind: random.pick('rack-loss', 'power-loss'), host: node },
    { kind: 'partition', host: random.pick(host, client) },
    { kind: 'partition', host, others: [other] },
    {
      kind: 'cut',
      host: client,
      other: random.pick('namenode', other),
      frame: random.integer(1, 6),
    },
    { kind: 'slow', host, factor: random.pick(20, 200) },
    { kind: 'disk-full', host: diskHost, leaveBytes },
    ...(mayScan
      ? ([
          { kind: 'disk-error', host: diskHost, method, times: random.integer(1, 3) },
          { kind: 'bit-flip', host: node, file: random.pick('data', 'data', 'meta') },
        ] as const)
      : []),
  );
}

function drawJobFault(random: PlanRandom, { nodes }: Targets): Draft {
  const host = random.pick(...nodes);
  const outage = random.pick('kill', 'crash', 'power-loss');
  const caller = random.pick(host, host, 'client');
  const afterMap = [['attempt.ended', 3]] as const;
  const atOnce = [] as const;
  return random.pick<Draft>(
    { kind: outage, host },
    { kind: outage, host, triggers: afterMap },
    { kind: outage, host: 'jobtracker' },
    {
      kind: outage,
      host: random.pick('jobtracker', 'jobtracker', 'namenode'),
      triggers: [['attempt.commit-granted', 2]],
    },
    { kind: 'partition', host: random.pick(host, host, 'jobtracker', 'client') },
    { kind: 'partition', host, others: random.pick(['jobtracker'], ['namenode'], nodes) },
    { kind: 'cut', host: caller, other: 'jobtracker', frame: random.integer(1, 6) },
    { kind: 'slow', host, factor: random.pick(20, 200) },
    { kind: 'bad-map-output', host, times: random.integer(1, 4), triggers: atOnce },
    { kind: 'failing-tasks', host, times: random.integer(1, 2), triggers: [['job.submitted', 1]] },
    { kind: 'straggler', host, type: random.pick('map', 'reduce'), triggers: atOnce },
    { kind: random.pick('hang', 'kill-attempt', 'kill-attempt', 'kill-job'), host },
  );
}
