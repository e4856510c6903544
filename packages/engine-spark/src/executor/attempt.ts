import {
  HowdahError,
  readSettings,
  type LocalJob,
  type MapCompletion,
  type MapOutput,
  type TaskStatus,
  type Umbilical,
} from '@howdah/contracts';
import {
  heapMbOf,
  TaskProcesses,
  TaskProcessHandle,
  TrackerFolder,
} from '@howdah/launcher-process';
import { AttemptSpaces } from '@howdah/mr-core';
import { TaskTimeout } from '@howdah/mr-core/engine';
import { jobControlSettings } from '@howdah/mr-core/keys';
import type { Credentials } from '@howdah/rpc';
import { systemClock } from '@howdah/system';
import type { AttemptResult } from '../protocols.js';
import { executorAccess } from './access.js';
import type { AttemptChannel } from './attempt-channel.js';

/** Spark has shipped them beside this program. */
const PROGRAMS = {
  task: new URL('howdah-task.mjs', import.meta.url),
  watchdog: new URL('howdah-watchdog.mjs', import.meta.url),
};

/** What an attempt on an executor needs. */
export interface AttemptParts {
  readonly job: LocalJob;
  /** Its connection to the command, which has the task to run. */
  readonly channel: AttemptChannel;
  /** Where the command is. */
  readonly address: string;
  /** How it authenticates to the command. */
  readonly credentials: Credentials;
  /** For a reduce, the output of every map. */
  readonly maps: readonly MapCompletion[];
  /** An empty folder. */
  readonly directory: string;
  /** Aborting it kills the attempt. */
  readonly signal: AbortSignal;
}

/** An attempt that has succeeded. */
export interface Finished {
  /** What to report to the command. */
  readonly ending: AttemptResult;
  /** For a map, one reducer's share of its output. */
  segment(reducer: number): Promise<MapOutput>;
}

/**
 * Runs an attempt in a task process, with the heap, log, cache and timeout that a TaskTracker gives.
 * @throws its diagnostics.
 */
export async function runAttempt(parts: AttemptParts): Promise<Finished> {
  const { job, channel, address, credentials, maps, directory } = parts;
  const { task } = channel;
  const folder = new TrackerFolder(
    directory,
    () => executorAccess(job, credentials, address),
    (_attempt, text) => channel.print(text),
  );
  const spaces = new AttemptSpaces((attempt) => folder.createScratch(attempt));
  const processes = new TaskProcesses(PROGRAMS);

  const failController = new AbortController();
  const fail = (reason: string): void =>
    failController.abort(new HowdahError('TASK_FAILED', reason));
  const signal = AbortSignal.any([parts.signal, failController.signal]);
  const { taskTimeoutMs } = readSettings(jobControlSettings, job.conf);
  const timeout = new TaskTimeout(systemClock, taskTimeoutMs, fail);
  let last: TaskStatus | undefined;
  const umbilical: Umbilical = {
    statusUpdate(status) {
      timeout.reset();
      last = status;
      channel.advance(status.progress);
    },
    report(event) {
      timeout.reset();
      if (event.type === 'map.line-skipped') channel.skip(event.path, event.offset);
    },
    // Every map has finished, so a second call waits until the attempt ends.
    mapCompletions: async (from) => (from === 0 ? maps : new Promise(() => undefined)),
    fetchFailed: (map, reason) => fail(`The output of ${map} is damaged. ${reason}`),
    reportNextRecordRange: async () => undefined,
    // Every attempt may commit its task. Only the files of the attempt that Spark uses reach the output.
    commitPending: async () => undefined,
  };

  try {
    await spaces.use(task, (scratch) =>
      folder.withLog(job, task.attempt, async (log) => {
        const cachedFiles = await timeout.pauseDuring(folder.furnish(job, scratch, signal));
        // To the task process, the command takes the place of the NameNode.
        const contact = { transport: 'tcp', location: { host: '', rack: '' }, credentials };
        const find = async (): Promise<string> => address;
        const blank = processes.take(heapMbOf(job.conf, task.type));
        const child = new TaskProcessHandle(
          blank,
          { job, cluster: contact },
          find,
          () => undefined,
        );
        const order = { task, directory: scratch.directory, cachedFiles };
        await child.execute(order, log, umbilical, signal).finally(() => child.kill());
      }),
    );
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    timeout.stop();
    await Promise.all([processes.close(), folder.releaseJob(job.id)]);
  }
  const { counters, files, mapOutputChecksum } = last!;
  const laterMapAttempts = maps.map(({ attempt }) => attempt).filter((id) => !id.endsWith('_0'));
  const ending = { counters, files, mapOutputChecksum, laterMapAttempts };
  return { ending, segment: (reducer) => spaces.mapOutput(task.attempt, reducer) };
}
