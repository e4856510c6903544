import { wireCluster, type ClusterOptions } from '@howdah/cluster';
import { childPath, type Clock, type FileSystem } from '@howdah/contracts';
import { nodeJobLoader } from '@howdah/loader';
import { fifo } from '@howdah/scheduler-fifo';
import { memory } from '@howdah/storage-memory';
import { systemRandom } from '@howdah/system';
import { inproc } from '@howdah/transport-inproc';
import { Subscription } from 'rxjs';
import type { Trial } from '../clause.js';
import { expectCounts, stageConf, wordCountJob, writeWords } from './word-count-job.js';

/** The parts of a cluster, including the adapter under test. The rest are built-in and in memory. */
export interface Parts extends Partial<ClusterOptions> {
  readonly clock: Clock;
  /** Where the job's input and output go, if not to HDFS. */
  readonly files?: { readonly fileSystem: FileSystem; readonly root: string };
}

/** Counts the words of four blocks on three nodes, and expects the counts that a plain loop gives. */
export async function expectWordCount({ files, ...parts }: Parts, trial: Trial): Promise<void> {
  const cluster = await wireCluster({
    transport: inproc(),
    storage: memory,
    scheduler: fifo(),
    random: systemRandom,
    loader: nodeJobLoader(),
    slots: { map: 1, reduce: 1 },
    conf: stageConf,
    ...parts,
    clock: stoppedAfter(trial, parts.clock),
  });
  trial.defer(() => cluster.stop());
  const { fileSystem, root } = files ?? { fileSystem: cluster.hdfs, root: '/' };
  const [input, output] = [childPath(root, 'in.txt'), childPath(root, 'out')];

  const words = await writeWords(fileSystem, input, 3000);
  const request = { job: wordCountJob(), input, output, reducers: 3 };
  await cluster.runJob(request);
  await expectCounts(fileSystem, request, words);
}

/** A cluster that hangs cannot be stopped, and its heartbeats would keep the process alive. */
function stoppedAfter(trial: Trial, clock: Clock): Clock {
  const timers = new Subscription();
  trial.defer(() => timers.unsubscribe());
  return {
    now: () => clock.now(),
    schedule(...call: Parameters<Clock['schedule']>) {
      const timer = clock.schedule(...call);
      timers.add(timer);
      return timer;
    },
  } as Clock;
}
