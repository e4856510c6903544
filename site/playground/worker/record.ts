import { HowdahError, messageOf } from '@howdah/contracts';
import { JobLoader } from '@howdah/mr-core';
import { SimulatedCluster } from '@howdah/simulator';
import { MAX_ENTRIES, type Recording, type Outcome, type RecordResult } from '../recording.js';
import { NODES, type Fault, type Scenario } from '../scenario.js';
import { Recorder } from './recorder.js';
import { compileJob } from './compile.js';
import { noteOf, type Line } from './narrator.js';
import { clusterOptions, layoutOf } from './setup.js';
import { makeHomes, runWorkload } from './workload.js';

/** How long after the last fault a run may continue. */
const MAX_RUN_MS = 120_000;
/** A run is over once there has been no note for this long, and nothing is left to repair. */
const QUIET_MS = 3500;
/** How long a recording continues after its last note. */
const TAIL_MS = 300;
const STEP_MS = 250;

/** Runs a scenario to its end on the production daemons. The same scenario gives the same recording. */
export async function record(scenario: Scenario): Promise<RecordResult> {
  try {
    return { recording: await runScenario(scenario) };
  } catch (error) {
    return { error: messageOf(error).slice(0, 5000) };
  }
}

async function runScenario(scenario: Scenario): Promise<Recording> {
  const bundle = compileJob(scenario.job);
  // A job that cannot even load is refused at once, and not after the text is written.
  await new JobLoader().load(bundle);

  const cluster = new SimulatedCluster(clusterOptions(scenario));
  const recorder = new Recorder(cluster, layoutOf(scenario.text));
  await cluster.run(cluster.start().then(() => makeHomes(cluster)));
  recorder.start();
  for (const fault of scenario.faults) {
    cluster.sim.clock.schedule(() => injectFault(fault, cluster, recorder), fault.atMs);
  }
  let outcome: Outcome | undefined;
  const finish = (result: Outcome, line: Line): void => {
    outcome = result;
    recorder.startPhase('done');
    recorder.note(line);
  };
  void runWorkload(cluster, scenario, bundle).then((result) =>
    finish(
      result,
      'error' in result
        ? noteOf('fault', 'There is no output.', result.error.split('\n')[0]!.slice(0, 1000))
        : noteOf(
            'recovery',
            'The client has read the output from HDFS.',
            'The cluster is still up. Kill a node or corrupt a replica, and watch it recover.',
          ),
    ),
  );

  const lastFaultMs = Math.max(0, ...scenario.faults.map(({ atMs }) => atMs));
  const isOver = (): boolean =>
    outcome !== undefined &&
    recorder.nowMs > Math.max(lastFaultMs, recorder.latestNoteMs) + QUIET_MS &&
    !hasMoreToDo(cluster, recorder);
  while (!isOver() && recorder.nowMs < lastFaultMs + MAX_RUN_MS) {
    await cluster.runFor(STEP_MS);
    if (recorder.entries >= MAX_ENTRIES) {
      throw new HowdahError(
        'INVALID_JOB',
        'This run is too long to draw. Use fewer tasks or faults.',
      );
    }
  }
  if (!outcome) {
    const error = `The job has not finished after ${MAX_RUN_MS / 60_000} virtual minutes. If nodes are down, restart them.`;
    finish({ error }, noteOf('fault', 'The recording ends here.', error));
  }

  const header = { format: 'howdah-trace', version: 1 };
  const trace = [header, ...cluster.events].map((line) => JSON.stringify(line)).join('\n');
  return { ...recorder.finishAt(recorder.latestNoteMs + TAIL_MS), outcome: outcome!, trace };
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
