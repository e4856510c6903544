import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { schedulerSettings } from '@howdah/cluster';
import { HowdahError, readSettings, type Configuration, type Scheduler } from '@howdah/contracts';
import { trackerExpiryMs, trackerSettings } from '@howdah/mr-core';
import { loadAdapter } from '@howdah/loader';
import { resolveLocalPath } from '@howdah/fs-local';
import { fifo } from '@howdah/scheduler-fifo';
import { openCapacity } from './open-capacity.js';
import { openFair } from './open-fair.js';

const HADOOP_CLASSES: ReadonlyMap<string, string> = new Map([
  ['org.apache.hadoop.mapred.JobQueueTaskScheduler', 'fifo'],
  ['org.apache.hadoop.mapred.FairScheduler', 'fair'],
  ['org.apache.hadoop.mapred.CapacityTaskScheduler', 'capacity'],
]);

/** The key that names each scheduler's file. */
const FILE_KEYS = {
  fair: schedulerSettings.allocationFile.keys[0],
  capacity: schedulerSettings.capacityFile.keys[0],
};

const MAX_AUTO_DELAY_MS = 15_000;

/**
 * The scheduler that is chosen outright or by Hadoop's key, if either is given.
 * @throws `INVALID_ARGUMENT` if the two disagree.
 */
export function chosenScheduler<Given>(given: Given, conf: Configuration): Given | string {
  const { scheduler: named } = readSettings(schedulerSettings, conf);
  if (!named) return given;
  const name = HADOOP_CLASSES.get(named) ?? named;
  if (given === undefined || given === name) return name;
  const problem = `${schedulerSettings.scheduler.keys[0]} is ${named}, but another scheduler is given too.`;
  throw new HowdahError('INVALID_ARGUMENT', `${problem} Keep one.`);
}

/**
 * Refuses the file of a scheduler that is not in use, since it would silently do nothing.
 * @throws `INVALID_ARGUMENT`
 */
export function checkFilesAreRead(specifier: string | undefined, conf: Configuration): void {
  for (const [name, key] of Object.entries(FILE_KEYS)) {
    if (!conf[key] || specifier === name) continue;
    throw new HowdahError('INVALID_ARGUMENT', `${key} is read only with --scheduler ${name}.`);
  }
}

/** `conf` with the schedulers' files as absolute paths, for a process that starts elsewhere. */
export function withAbsoluteFiles(conf: Configuration): Configuration {
  const keys = Object.values(FILE_KEYS).filter((key) => conf[key]);
  return {
    ...conf,
    ...Object.fromEntries(keys.map((key) => [key, resolveLocalPath(conf[key]!.trim())])),
  };
}

/**
 * Makes a scheduler. Ours are set up from `conf` and Hadoop's files; any other gets no arguments.
 * @param specifier - What `loadAdapter` takes.
 * @param folder - Where to look for a file that `conf` does not name.
 * @throws `INVALID_ARGUMENT`, `NOT_FOUND`
 */
export async function openScheduler(
  specifier: string,
  conf: Configuration,
  folder?: string,
): Promise<Scheduler> {
  const { capacityPad, allocationFile, capacityFile } = readSettings(schedulerSettings, conf);
  const trackers = readSettings(trackerSettings, conf);
  // In a heartbeat and a half, every tracker with a free slot will have asked.
  const delayMs = Math.min(MAX_AUTO_DELAY_MS, Math.ceil(1.5 * trackers.heartbeatMs));
  const inFolder = (name: string): string | undefined =>
    folder !== undefined && existsSync(join(folder, name)) ? join(folder, name) : undefined;
  switch (specifier) {
    case 'fifo':
      return fifo({ capacityPad });
    case 'fair':
      return openFair(conf, allocationFile || inFolder('fair-scheduler.xml'), delayMs);
    case 'capacity':
      return openCapacity(conf, capacityFile || inFolder('capacity-scheduler.xml'), {
        localityWaitMs: delayMs,
        reservationExpiryMs: trackerExpiryMs(trackers),
      });
    default:
      return (await loadAdapter('scheduler', specifier))();
  }
}
