import type { JobId, QualifiedPath, RemoteLogins, TaskId, TaskType } from '@howdah/contracts';
import type { JobControl } from '../../control-settings.js';
import type { JobDescription, LocatedSplit } from '../../job-files.js';
import type { TaskNeeds } from '../admission/memory.js';

/** A job as the JobTracker has taken it on. */
export interface Submission extends JobDescription {
  /** Its id. */
  readonly id: JobId;
  /** Who submitted it. */
  readonly user: string;
  /** When. */
  readonly submittedMs: number;
  /** Its logins to other clusters. */
  readonly logins?: RemoteLogins;
  /** Where the JobTracker keeps its files. */
  readonly jobDir: QualifiedPath;
  /** How often the JobTracker has restarted since. */
  readonly restarts: number;
  /** The input of each map. */
  readonly splits: readonly LocatedSplit[];
  /** How it wants to be run. */
  readonly settings: JobControl;
  /** What its tasks need of a tracker. */
  readonly needs: Readonly<Record<TaskType, TaskNeeds>>;
}

/** How a job ends, and why. */
export interface Outcome {
  /** Its last state. */
  readonly state: 'SUCCEEDED' | 'FAILED' | 'KILLED';
  /** For its user. */
  readonly reason: string;
  /** The task that failed it. */
  readonly failedTask?: TaskId;
}

/** Both types of task, maps first. */
export const TASK_TYPES: readonly TaskType[] = ['map', 'reduce'];

/** One value for maps and one for reduces. */
export function byType<T>(valueOf: (type: TaskType) => T): Record<TaskType, T> {
  return { map: valueOf('map'), reduce: valueOf('reduce') };
}
