import type { Clock, JobId, QualifiedPath, Random, Reporter, Scheduler } from '@howdah/contracts';
import type { TrackerSettings } from '../control-settings.js';
import type { Connect } from '../paths.js';
import type { Queues } from './admission/queues.js';
import type { Dispatcher } from './dispatcher.js';
import type { JobHistory } from './store/history.js';
import type { Patience } from './store/patience.js';
import type { SystemFolder } from './store/system-folder.js';

/** The parts of one JobTracker, as its shell shares them. */
export interface JobTrackerContext {
  /** Runs the tasks. */
  readonly dispatcher: Dispatcher;
  /** May refuse a job. */
  readonly scheduler: Scheduler;
  /** Says who may do what. */
  readonly queues: Queues;
  /** Keeps the jobs that have not ended. */
  readonly system: SystemFolder;
  /** Keeps those that have. */
  readonly history: JobHistory;
  /** Takes every step on a file system. */
  readonly patience: Patience;
  /** The cluster's settings. */
  readonly settings: TrackerSettings;
  /** Reaches the files, as each job's user. */
  readonly connect: Connect;
  /** The time. */
  readonly clock: Clock;
  /** Chance. */
  readonly random: Random;
  /** The event stream. */
  readonly report: Reporter;
  /** Where a user stages a job's files. */
  stagingDir(user: string, job: JobId): QualifiedPath;
}
