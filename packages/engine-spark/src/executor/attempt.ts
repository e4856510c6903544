import {
  HowdahError,
  readSettings,
  type LocalJob,
  type MapCompletion,
  type MapOutput,
  type TaskStatus,
  type Umbilical,
} from '@howdah/contracts';
import { AttemptSpaces, jobControlSettings, TaskTimeout } from '@howdah/mr-core';
import type { Credentials } from '@howdah/rpc';
import {
  heapMbOf,
  TaskProcesses,
  TaskProcessHandle,
  TrackerFolder,
} from '@howdah/launcher-process';
import { systemClock } from '@howdah/system';
import type { Ending } from '../protocols.js';
import { executorAccess } from './access.js';
import type { Uplink } from './uplink.js';

/** Spark has shipped them beside this program. */
const PROGRAMS = {
  task: new URL('howdah-task.mjs', import.meta.url),
  watchdog: new URL('howdah-watchdog.mjs', import.meta.url),
};

/** What an attempt on an executor is made of. */
export interface AttemptParts {
  /** Its job. */
  readonly job: LocalJob;
  /** Its line to the command, which says what it is to do. */
  readonly uplink: Uplink;
  /** Where the command is. */
  readonly address: string;
  /** What it proves there. */
  readonly credentials: Credentials;
  /** For a reduce, the output of every map. */
  readonly maps: readonly MapCompletion[];
  /** An empty folder. */
  readonly directory: string;
  /** Kills it. */
  readonly signal: AbortSignal;
}

/** An attempt that has succeeded. */
export interface Finished {
  /** What the command is to hear. */
  readonly ending: Ending;
  /** For a map, one reducer's share of its output. */
  segment(reducer: number): Promise<MapOutput>;
}

/**
 * Runs an attempt in a task process, with the heap, log, cache and timeout that a TaskTracker gives.
 * @throws its diagnostics.
 */
export async function runAttempt(parts: AttemptParts): Promise<Finished> {
  const { job, uplink, address, credentials, maps, directory } = parts;
  const { task } = uplink;
  const folder = new TrackerFolder(
    directory,
    () => executorAccess(job, credentials, address),
    (_attempt, text) => uplink.print(text),
  );
  const spaces = new AttemptSpaces((attempt) => folder.createScratch(attempt));
  const processes = new TaskProcesses(PROGRAMS);

  const failer = new AbortController();
  const fail = (reason: string): void => failer.abort(new HowdahError('TASK_FAILED', reason));
  const signal = AbortSignal.any([parts.signal, failer.signal]);
  const { taskTimeoutMs } = readSettings(jobControlSettings, job.conf);
  const timeout = new TaskTimeout(systemClock, taskTimeoutMs, fail);
  let last: TaskStatus | undefined;
  const umbilical: Umbilical = {
    statusUpdate(status) {
      timeout.reset();
      last = status;
      uplink.advance(status.progress);
    },
    report(event) {
      timeout.reset();
      if (event.type === 'map.line-skipped') uplink.skip(event.path, event.offset);
    },
    // Every map has finished, so a second question is never answered.
    mapCompletions: async (from) => (from === 0 ? maps : new Promise(() => undefined)),
    fetchFailed: (map, reason) => fail(`The output of ${map} is damaged. ${reason}`),
    reportNextRecordRange: async () => undefined,
    // Any attempt may set its files aside. Only those of Spark's winner reach the output.
    commitPending: async () => undefined,
  };

  try {
    await spaces.use(task, (scratch) =>
      folder.withLog(job, task.attempt, async (log) => {
        const cachedFiles = await timeout.excusing(folder.furnish(job, scratch, signal));
        // To the task process, the command is the NameNode: the one who has the files.
        const contact = { transport: 'tcp', location: { host: '', rack: '' }, credentials };
        const find = async (): Promise<string> => address;
        const blank = processes.take(heapMbOf(job.conf, task.type));
        const child = new TaskProcessHandle(blank, job, contact, find, () => undefined);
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
