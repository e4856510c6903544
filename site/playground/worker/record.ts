import { HowdahError, messageOf } from '@howdah/contracts';
import { SimulatedCluster } from '@howdah/simulator';
import { MAX_ENTRIES, type Recording, type Outcome, type RecordResult } from '../recording.js';
import { possibleFaults } from '../faults.js';
import { NODES, type Fault, type Scenario } from '../scenario.js';
import { Recorder } from './recorder.js';
import { DataCollector } from './data-collector.js';
import type { Guard, GuardListeners } from './guard.js';
import { noteOf, type Line } from './narrator.js';
import { clusterOptions, layoutOf } from './setup.js';
import { loadChain, loadPart, reportingErrors, watchJob, type WatchedJob } from './student-code.js';
import { makeHomes, runWorkload } from './workload.js';

/** How long after the last fault a run may continue. */
const MAX_RUN_MS = 120_000;
/** A run is over once there has been no note for this long, and nothing is left to repair. */
const QUIET_MS = 3500;
/** How long a recording continues after its last note. */
const TAIL_MS = 300;
const STEP_MS = 250;
const JOB_CODE_FAILURE =
  /\b(map|combine|reduce|partition|sort|group|setup\w+|cleanup\w+) failed (?:on|in|for|while) /;

/** What a caller of {@link record} can be told before the run is over. */
export interface RecordListeners extends Partial<GuardListeners> {
  /** Is given a function that names the task whose code is running, such as `M0`. */
  readonly onCompiled?: (runningTask: () => string | undefined) => void;
}

/** Runs a scenario to its end on the production daemons. The same scenario gives the same recording. */
export async function record(
  scenario: Scenario,
  listeners: RecordListeners = {},
): Promise<RecordResult> {
  try {
    return { recording: await runScenario(scenario, listeners) };
  } catch (error) {
    return { error: messageOf(error).slice(0, 5000) };
  }
}

async function runScenario(
  scenario: Scenario,
  { onStop = () => undefined, onMatch, onCompiled }: RecordListeners,
): Promise<Recording> {
  const watched = watchJob(scenario.job, { onStop, onMatch });
  const { bundle, guard, observer, timers } = watched;
  onCompiled?.(
    () =>
      observer.running && `${observer.running.type[0]!.toUpperCase()}${observer.running.partition}`,
  );
  const chain = await loadChain(watched);
  const part = scenario.part && (await loadPart(scenario.part, { onStop, onMatch }));

  const cluster = new SimulatedCluster({
    ...clusterOptions(scenario),
    loader: observer,
    ...(scenario.part && { [scenario.part.port]: reportingErrors(part!, onStop) }),
  });
  timers.clock = cluster.sim.clock;
  const data = new DataCollector(scenario.text, chain, observer);
  const recorder = new Recorder(cluster, layoutOf(scenario.text), data);
  await cluster.run(cluster.start().then(() => makeHomes(cluster)));
  recorder.start();
  for (const fault of possibleFaults(scenario.faults)) {
    cluster.sim.clock.schedule(() => injectFault(fault, cluster, recorder), fault.atMs);
  }
  let outcome: Outcome | undefined;
  const finish = (result: Outcome, line: Line): void => {
    outcome = result;
    recorder.startPhase('done');
    recorder.note(line);
  };
  const startRead = (): void => {
    recorder.startPhase('read');
    recorder.note(
      noteOf(
        'hdfs',
        'The client reads the output.',
        'It asks the NameNode where the blocks of each part file are, and fetches each from one DataNode, checking its checksums. No data passes through the NameNode.',
      ),
    );
  };
  void runWorkload(cluster, scenario, { bundle, first: chain[0]! }, startRead).then((result) => {
    if ('error' in result) {
      const error = withFailedLine(result.error, cluster, watched);
      return finish(
        { error },
        noteOf('fault', 'There is no output.', error.split('\n')[0]!.slice(0, 1000)),
      );
    }
    const why = 'Kill a node or corrupt a replica, and watch what the cluster does.';
    finish(result, noteOf('recovery', 'The client has read the output from HDFS.', why));
  });

  const lastFaultMs = Math.max(0, ...scenario.faults.map(({ atMs }) => atMs));
  const isOver = (): boolean =>
    outcome !== undefined &&
    recorder.nowMs > Math.max(lastFaultMs, recorder.latestNoteMs) + QUIET_MS &&
    !hasMoreToDo(cluster, recorder);
  while (!isOver() && recorder.nowMs < lastFaultMs + MAX_RUN_MS) {
    part?.guard.reset();
    await cluster.runFor(STEP_MS);
    if (recorder.entries >= MAX_ENTRIES) {
      throw new HowdahError(
        'INVALID_JOB',
        'This run is too long to draw. Use fewer tasks or faults.',
      );
    }
  }
  if (!outcome) {
    const error = whyUnfinished(scenario, cluster, guard);
    finish({ error }, noteOf('fault', 'The recording ends here.', error.split('\n')[0]));
  }

  return { ...recorder.finishAt(recorder.latestNoteMs + TAIL_MS), outcome: outcome! };
}

function whyUnfinished({ part }: Scenario, cluster: SimulatedCluster, guard: Guard): string {
  const problem = `The job has not finished after ${MAX_RUN_MS / 60_000} virtual minutes.`;
  const down = cluster.hosts.filter((host) => !cluster.isUp(host));
  if (guard.waitingLine)
    return guard.withLine(
      `${problem} Your code is still waiting. Does an await never end?`,
      guard.waitingLine,
    );
  const advice = [
    down.length > 0 && `Restart the hosts that are down: ${down.join(', ')}.`,
    part && `Grade your ${part.port}.`,
  ].filter(Boolean);
  return [problem, ...(advice.length > 0 ? advice : ['Use fewer tasks or faults.'])].join(' ');
}

/** A thrown string or a bad pair has no stack trace, so it gets the line that its attempt ran last. */
function withFailedLine(
  error: string,
  cluster: SimulatedCluster,
  { guard, observer }: WatchedJob,
): string {
  const failed = cluster.eventsOf('attempt.ended').findLast(({ state }) => state === 'FAILED');
  const part = failed && JOB_CODE_FAILURE.exec(error)?.[1];
  if (!part) return error;
  const isObserved = ['map', 'combine', 'reduce'].includes(part);
  return guard.withLine(
    error,
    isObserved ? observer.attempts.get(failed.attempt)?.line : undefined,
  );
}

/** Whether a job still runs, a dead node has yet to be noticed, or a bad replica to be replaced. */
function hasMoreToDo(cluster: SimulatedCluster, { blocks, hasRunningJob }: Recorder): boolean {
  const needsRecovery = (host: string): boolean =>
    cluster.isUp(host)
      ? blocks.on(host).some(({ state }) => state === 'damaged' || state === 'bad')
      : !blocks.dead.has(host);
  return (
    cluster.isUp('namenode') &&
    (NODES.some(needsRecovery) || (hasRunningJob && cluster.isUp('jobtracker')))
  );
}

function injectFault(fault: Fault, cluster: SimulatedCluster, recorder: Recorder): void {
  const { host } = fault;
  if (fault.action === 'corrupt') {
    const block = recorder.blocks.find(fault.block, host);
    const replica = block?.replicas.get(host);
    const [disk] = cluster.disksOf(host);
    if (!block || replica?.state !== 'stored' || !disk!.files().includes(`blk_${block.id}`)) {
      return recorder.note(
        noteOf('fault', `${host} has no good replica of ${fault.block} to corrupt.`),
      );
    }
    disk!.flipBit(`blk_${block.id}`);
    replica.state = 'damaged';
    const why =
      'No daemon knows yet. The next reader or the block scanner will find a wrong checksum.';
    recorder.note(noteOf('fault', `You flip a bit of ${fault.block} on ${host}.`, why));
  } else if (fault.action === 'kill') {
    recorder.note(
      noteOf(
        'fault',
        `You kill ${host}.`,
        'It loses its memory, and some of the data that it had not synced.',
      ),
    );
    cluster.crash(host);
  } else {
    recorder.note(noteOf('recovery', `You restart ${host}.`));
    cluster.restart(host);
  }
}
