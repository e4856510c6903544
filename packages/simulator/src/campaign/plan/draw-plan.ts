import { topology } from '@howdah/cluster';
import type { Configuration } from '@howdah/contracts';
import { seededRandom } from '../../random.js';
import { LINE_BYTES } from '../workload/word-count.js';
import { PlanRandom } from './plan-random.js';
import { drawFaults } from './draw-faults.js';
import { addFeatures } from './draw-features.js';
import type { Plan, PlannedFault, PlannedJob, WriterStep } from './plan.js';

/**
 * Builds the plan for a seed. Files, blocks and clusters are tiny and heartbeats are rare, because
 * the time of a run depends on its number of messages, and small systems fail in the same ways as
 * large ones.
 */
export function planOf(seed: number): Plan {
  const plan = drawPlan(seed, new PlanRandom(seededRandom(`plan ${seed}`)));
  return addFeatures(plan, new PlanRandom(seededRandom(`features ${seed}`)));
}

function drawPlan(seed: number, random: PlanRandom): Plan {
  const hasJobs = random.oneIn(2);
  // Two jobs that want the same few slots for a long time, so that one is preempted.
  const needsPreemption = hasJobs && random.oneIn(12);
  const nodes = needsPreemption
    ? 2
    : hasJobs
      ? random.pick(2, 3, 3, 4)
      : random.pick(2, 3, 3, 4, 4, 5);
  const replication = Math.min(
    nodes,
    hasJobs ? random.pick(1, 2, 2, 3) : random.pick(1, 2, 2, 3, 3),
  );
  const leaseEnd =
    hasJobs || !random.oneIn(6) ? 'request' : random.pick('soft-limit', 'hard-limit');
  // The limits of a lease are fixed, so a run that waits for one needs slower heartbeats.
  const heartbeatMs = { request: 2000, 'soft-limit': 5000, 'hard-limit': 200_000 }[leaseEnd];
  const drawWriter = (): WriterStep[] => random.list(2, 4, () => drawStep(random, leaseEnd));
  const writers = hasJobs
    ? random.list(0, random.pick(0, 0, 1), drawWriter)
    : random.list(1, 2, drawWriter);
  const faults = drawFaults(random, {
    nodes: topology(nodes).map(({ host }) => host),
    clients: writers.map((_, index) => `writer${index + 1}`),
    hasJobs,
    mayScan: leaseEnd !== 'hard-limit',
    outagesMs: hasJobs ? [200, 200, 2500, 2500, 9000, 9000, 24_000] : [50, 500, 5000, 5000, 24_000],
  });
  const nodeFailures =
    nodes > replication && replication > 1
      ? (['lose-node', 'lose-node', 'decommission'] as const)
      : [];
  const jobCount = needsPreemption || random.oneIn(10) ? 2 : 1;
  const jobs = Array.from({ length: hasJobs ? jobCount : 0 }, (_, index) => ({
    ...drawJob(random, index, faults),
    ...(needsPreemption && index === 0 && { atMs: 0, workMs: 4000 }),
  }));
  const hasLastFailure = !hasJobs && random.oneIn(2);
  return {
    seed,
    nodes,
    racks: random.integer(1, Math.min(3, nodes)),
    nameDirectories: hasJobs ? 1 : random.integer(1, 2),
    slots: { map: needsPreemption ? 1 : random.integer(1, 2), reduce: random.integer(1, 2) },
    scheduler: needsPreemption ? 'fair' : random.pick('fifo', 'fair', 'capacity'),
    conf: drawConf(random, { replication, heartbeatMs, hasJobs, faults }),
    writers,
    readPausesMs: writers.length > 0 ? random.list(1, 4, () => random.integer(0, 2000)) : [],
    leaseEnd,
    jobs,
    faults,
    ...(hasLastFailure && { finale: random.pick('lose-name-directories', ...nodeFailures) }),
  };
}

function drawConf(
  random: PlanRandom,
  shape: { replication: number; heartbeatMs: number; hasJobs: boolean; faults: PlannedFault[] },
): Configuration {
  const { replication, heartbeatMs, hasJobs, faults } = shape;
  const heartbeatSeconds = heartbeatMs / 1000;
  const needsScanner = faults.some(({ kind }) => kind === 'bit-flip' || kind === 'disk-error');
  return asText({
    'dfs.replication': replication,
    'dfs.block.size': 8192,
    'io.bytes.per.checksum': random.pick(64, 100),
    'dfs.socket.timeout': random.pick(3000, 10_000),
    'dfs.client.namenode.patience.ms': random.pick(2000, 120_000),
    'dfs.heartbeat.interval': heartbeatSeconds,
    'heartbeat.recheck.interval': heartbeatMs / 2,
    'dfs.replication.pending.timeout.sec': 15 * heartbeatSeconds,
    'fs.checkpoint.period':
      heartbeatSeconds * (hasJobs ? random.pick(5, 100) : random.pick(1, 5, 100)),
    'dfs.namenode.checkpoint.check.period': 100 * heartbeatSeconds,
    ...(!needsScanner && { 'dfs.block.scanner.volume.bytes.per.second': 0 }),
    ...(hasJobs && {
      'mapred.submit.replication': replication,
      'mapreduce.jobtracker.heartbeat.interval.min': 2000,
      'mapred.tasktracker.expiry.interval': 6000,
      'mapred.max.tracker.blacklists': random.pick(1, 4),
    }),
  });
}

function drawStep(random: PlanRandom, leaseEnd: Plan['leaseEnd']): WriterStep {
  const pause = (): number => random.integer(0, random.pick(5, 5, 1500));
  const blockSizeBytes = random.pick(300, 512, 1000);
  return {
    pauseMs: pause(),
    action: random.pick('create', 'append', 'append', 'append', 'rename', 'delete'),
    blockSizeBytes,
    writes: random.list(1, 3, () => ({
      sizeBytes: random.integer(1, random.pick(40, 400)),
      isSynced: random.oneIn(2),
      pauseMs: pause(),
    })),
    ending: random.oneIn(leaseEnd === 'request' ? 8 : 2)
      ? 'vanish'
      : random.pick('close', 'close', 'close', 'close', 'abort'),
  };
}

function drawJob(random: PlanRandom, index: number, faults: readonly PlannedFault[]): PlannedJob {
  const maps = random.integer(2, 4);
  const linesEach = random.integer(1, 3);
  const badLine = random.oneIn(8) ? random.pick('fail', 'skip', 'give-up') : undefined;
  const mayHang = !badLine && faults.some(({ kind }) => kind === 'hang');
  // Only the failures that are planned may count against a task. A short timeout adds others.
  const planned = faults.reduce((n, f) => n + (f.kind === 'failing-tasks' ? f.times : 0), 0);
  // A task may meet its bad line in two attempts at once, before either can skip it.
  const maxAttempts = 1 + planned + (badLine ? 2 : 0) + (mayHang ? 20 : 0);
  return {
    atMs: random.integer(0, 500),
    lines: maps * linesEach,
    // Every split but the last ends in the middle of a line.
    splitBytes: linesEach * LINE_BYTES + 1,
    reducers: random.pick(0, 1, 1, 2, 2),
    combines: random.oneIn(2),
    workMs: random.pick(10, 150, 600),
    ...(badLine && { badLine }),
    conf: asText({
      'mapred.map.max.attempts': maxAttempts,
      'mapred.reduce.max.attempts': maxAttempts,
      'mapred.max.tracker.failures': random.pick(1, 4),
      'mapred.reduce.slowstart.completed.maps': random.pick(0, 0.5, 1),
      'mapred.fairscheduler.pool': `pool${index + 1}`,
      'howdah.speculative.lag.ms': random.pick(1000, 3000),
      'io.sort.mb': random.pick(0.0002, 0.002),
      'io.sort.factor': random.pick(2, 10),
      'mapred.job.reduce.total.mem.bytes': random.pick(200, 100_000),
      ...(mayHang && { 'mapred.task.timeout': 5000 }),
    }),
  };
}

function asText(values: Readonly<Record<string, number | string>>): Configuration {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value)]));
}
