import { HowdahError, messageOf } from '@howdah/contracts';
import { JobLoader } from '@howdah/mr-core';
import { SimulatedCluster } from '@howdah/simulator';
import { MAX_ENTRIES, type Film, type Outcome, type Recording } from '../film.js';
import { NODES, type Fault, type Scenario } from '../scenario.js';
import { Camera } from './camera.js';
import { compileJob } from './compile.js';
import { say, type Line } from './narrator.js';
import { clusterOptions, cutOf } from './set-up.js';
import { makeHomes, work } from './workload.js';

/** How long after the last fault a run may go on. */
const PATIENCE_MS = 120_000;
/** With no news for this long, and nothing left to notice, the cluster has healed. */
const QUIET_MS = 3500;
/** How long a film goes on after its last note. */
const TAIL_MS = 300;
const STRIDE_MS = 250;

/** Runs a scenario to its end on the production daemons. The same scenario gives the same film. */
export async function record(scenario: Scenario): Promise<Recording> {
  try {
    return { film: await shoot(scenario) };
  } catch (error) {
    return { error: messageOf(error).slice(0, 5000) };
  }
}

async function shoot(scenario: Scenario): Promise<Film> {
  const bundle = compileJob(scenario.job);
  // A job that cannot even load is refused at once, and not after the text is written.
  await new JobLoader().load(bundle);

  const cluster = new SimulatedCluster(clusterOptions(scenario));
  const camera = new Camera(cluster, cutOf(scenario.text));
  await cluster.run(cluster.start().then(() => makeHomes(cluster)));
  camera.roll();
  for (const fault of scenario.faults) {
    cluster.sim.clock.schedule(() => inflict(fault, cluster, camera), fault.atMs);
  }
  let outcome: Outcome | undefined;
  const finish = (result: Outcome, line: Line): void => {
    outcome = result;
    camera.enter('done');
    camera.note(line);
  };
  void work(cluster, scenario, bundle).then((result) =>
    finish(
      result,
      'error' in result
        ? say('fault', 'There is no output.', result.error.split('\n')[0]!.slice(0, 1000))
        : say(
            'heal',
            'The client has read the output from HDFS.',
            'The cluster is still up. Kill a node or corrupt a replica, and watch it heal.',
          ),
    ),
  );

  const lastFaultMs = Math.max(0, ...scenario.faults.map(({ atMs }) => atMs));
  const isOver = (): boolean =>
    outcome !== undefined &&
    camera.nowMs > Math.max(lastFaultMs, camera.latestNoteMs) + QUIET_MS &&
    !hasMoreToDo(cluster, camera);
  while (!isOver() && camera.nowMs < lastFaultMs + PATIENCE_MS) {
    await cluster.runFor(STRIDE_MS);
    if (camera.entries >= MAX_ENTRIES) {
      throw new HowdahError(
        'INVALID_JOB',
        'This run is too long to draw. Use fewer tasks or faults.',
      );
    }
  }
  if (!outcome) {
    const error = `The job has not finished after ${PATIENCE_MS / 60_000} virtual minutes. If nodes are down, restart them.`;
    finish({ error }, say('fault', 'The recording ends here.', error));
  }

  const header = { format: 'howdah-trace', version: 1 };
  const trace = [header, ...cluster.events].map((line) => JSON.stringify(line)).join('\n');
  return { ...camera.cutAt(camera.latestNoteMs + TAIL_MS), outcome: outcome!, trace };
}

/** Whether a job still runs, a dead node has yet to be noticed, or a bad replica to be replaced. */
function hasMoreToDo(cluster: SimulatedCluster, { blocks, seesWork }: Camera): boolean {
  const hidesTrouble = (host: string): boolean =>
    cluster.isUp(host)
      ? blocks.on(host).some(({ state }) => state === 'damaged' || state === 'bad')
      : !blocks.dead.has(host);
  return (
    cluster.isUp('namenode') &&
    (NODES.some(hidesTrouble) || (seesWork && cluster.isUp('jobtracker')))
  );
}

function inflict(fault: Fault, cluster: SimulatedCluster, camera: Camera): void {
  const { host } = fault;
  if (fault.action === 'corrupt') {
    const block = camera.blocks.find(fault.block, host);
    const replica = block?.replicas.get(host);
    const [disk] = cluster.disksOf(host);
    if (!block || replica?.state !== 'stored' || !disk!.files().includes(`blk_${block.id}`)) {
      return camera.note(
        say('fault', `${host} has no sound replica of ${fault.block} to corrupt.`),
      );
    }
    disk!.flipBit(`blk_${block.id}`);
    replica.state = 'damaged';
    const why = 'Nobody knows yet. A checksum will tell the next reader, or the block scanner.';
    camera.note(say('fault', `You flip a bit of ${fault.block} on ${host}.`, why));
  } else if (fault.action === 'kill') {
    camera.note(
      say(
        'fault',
        `You kill ${host}.`,
        'Its memory is gone, and so is some of what it had not synced.',
      ),
    );
    cluster.crash(host);
  } else {
    camera.note(say('heal', `You restart ${host}.`));
    cluster.restart(host);
  }
}
