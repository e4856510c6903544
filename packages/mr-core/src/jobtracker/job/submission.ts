import type { JobId, QualifiedPath, RemoteLogins, TaskId, TaskType } from '@howdah/contracts';
import type { JobControl } from '../../control-settings.js';
import type { JobDescription, LocatedSplit } from '../../job-files.js';

/** What each of a job's tasks of one type needs of a tracker. */
export interface TaskNeeds {
  /** The memory that it may use, if there is a limit. */
  readonly memoryMb?: number;
  /** The memory of one slot, if the cluster sets it. */
  readonly slotMb?: number;
  /** As many slots as cover `memoryMb`, and one by default. */
  readonly slots: number;
}

/** What never changes about a job that the JobTracker has accepted. */
export interface Submission extends JobDescription {
  readonly id: JobId;
  readonly user: string;
  readonly submittedMs: number;
  /** Its logins to other clusters. */
  readonly logins?: RemoteLogins;
  /** Where the JobTracker keeps its files. */
  readonly jobDir: QualifiedPath;
  /** How often the JobTracker has restarted since the submission. */
  readonly restarts: number;
  /** The input of each map. */
  readonly splits: readonly LocatedSplit[];
  readonly settings: JobControl;
  readonly needs: Readonly<Record<TaskType, TaskNeeds>>;
}

/** How a job ends, and why. */
export interface JobOutcome {
  readonly state: 'SUCCEEDED' | 'FAILED' | 'KILLED';
  /** The message that the job's user sees. */
  readonly reason: string;
  /** Set if the job failed because one task did. */
  readonly failedTask?: TaskId;
}

/** Both types of task, maps first. */
export const TASK_TYPES: readonly TaskType[] = ['map', 'reduce'];

/** One value for maps and one for reduces. */
export function byType<T>(valueOf: (type: TaskType) => T): Record<TaskType, T> {
  return { map: valueOf('map'), reduce: valueOf('reduce') };
}
