import {
  isAttemptId,
  isJobId,
  PRIORITIES,
  type Address,
  type AttemptId,
  type AttemptState,
  type JobId,
  type Locality,
  type Phase,
  type TaskType,
  type TrackerView,
} from '@howdah/contracts';
import { call, count, defineProtocol, returns, stream } from '@howdah/rpc';
import * as z from 'zod/mini';
import type { JobStatus } from './protocols.js';

/** How many attempts one call lists. */
export const ATTEMPTS_PER_PAGE = 20_000;

/** One line in a list of jobs. */
export type JobListing = Pick<
  JobStatus,
  | 'job'
  | 'name'
  | 'user'
  | 'queue'
  | 'priority'
  | 'state'
  | 'submittedMs'
  | 'finishedMs'
  | 'output'
  | 'maps'
  | 'reduces'
  | 'mapProgress'
  | 'reduceProgress'
>;

/** A job in the history whose record cannot be read. */
export interface UnreadableJob {
  /** Taken from the name of the record's file. */
  readonly job: JobId;
  /** Why it cannot be read, and what to do. */
  readonly problem: string;
}

/** The jobs that a JobTracker knows of, oldest first. */
export interface JobList {
  readonly jobs: JobListing[];
  /** The jobs whose record in the history is damaged. */
  readonly unreadable: UnreadableJob[];
}

/** An attempt, as the job history records it. */
export interface AttemptRecord {
  readonly attempt: AttemptId;
  readonly type: TaskType;
  readonly host: string;
  readonly locality: Locality;
  /** The start of the scheduler's reason for running it there. */
  readonly reason?: string;
  /** A map whose output was lost no longer counts as a success. */
  readonly state: AttemptState;
  /** When the JobTracker launched it, in milliseconds since 1970. */
  readonly startedMs: number;
  /** Missing while it runs. */
  readonly finishedMs?: number;
  /** Why it failed or was killed: the first 1,000 characters. */
  readonly diagnostics?: string;
  /** While it runs: what it is doing, how far it is from 0 to 1, and its own message. */
  readonly now?: { readonly phase: Phase; readonly progress: number; readonly message: string };
}

/** A live TaskTracker. */
export interface TrackerInfo extends TrackerView {
  /** Where it serves map output and logs. */
  readonly address: Address;
  /** Whether it is on the cluster's blacklist, and so gets no tasks. */
  readonly isBlacklisted: boolean;
}

/** What a queue's access control lists allow. */
export type QueueOperation = 'submit-job' | 'administer-jobs';

/** A queue, as one user sees it. */
export interface QueueInfo {
  readonly name: string;
  /** A stopped queue refuses new jobs. */
  readonly state: 'running' | 'stopped';
  /** What that user may do in it. */
  readonly operations: readonly QueueOperation[];
}

/** The share of the cluster that a pool or a queue has now. */
export interface ShareReport {
  readonly name: string;
  /** What its scheduler promises it, in words; empty if nothing. */
  readonly terms: string;
  /** How many running jobs belong to it. */
  readonly jobs: number;
  /** The slots that it should have (if its scheduler says), that it holds, and that it could use besides. */
  readonly slots: Readonly<Record<TaskType, { due?: number; held: number; wanted: number }>>;
}

const job = z.string().check(z.refine(isJobId));
const attempt = z.string().check(z.refine(isAttemptId));

/** What `howdah job` and `howdah queue` ask of the JobTracker. */
export const JobAdminProtocol = defineProtocol('JobAdminProtocol', {
  listJobs: call(z.object({ withEnded: z.boolean() }), returns<JobList>()),
  listAttempts: call(z.object({ job, from: count }), returns<AttemptRecord[]>()),
  listTrackers: call(z.object({}), returns<TrackerInfo[]>()),
  listQueues: call(z.object({}), returns<QueueInfo[]>()),
  listShares: call(z.object({}), returns<ShareReport[]>()),
  setPriority: call(z.object({ job, priority: z.enum(PRIORITIES) }), returns()),
  endAttempt: call(z.object({ attempt, as: z.enum(['KILLED', 'FAILED']) }), returns()),
});

/** What `howdah job -logs` asks of a TaskTracker. */
export const TaskLogProtocol = defineProtocol('TaskLogProtocol', {
  /** The log in pieces. There are none if it is not kept. */
  getTaskLog: stream(z.object({ attempt }), returns<string>()),
});
