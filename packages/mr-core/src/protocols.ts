import {
  isJobId,
  PRIORITIES,
  type AttemptId,
  type CounterValue,
  type JobId,
  type JobState,
  type Priority,
  type QualifiedPath,
  type RemoteLogins,
  type TaskId,
  type TaskSpec,
} from '@howdah/contracts';
import {
  anyNumber,
  bytes,
  call,
  count,
  defineProtocol,
  nothing,
  returns,
  stream,
  struct,
  type FieldSchemas,
  type Schema,
} from '@howdah/rpc';
import * as z from 'zod/mini';
import {
  attemptStateSchema,
  completionSchema,
  counterSchema,
  phaseSchema,
  qualifiedPathSchema,
  taskSpecSchema,
} from './reply-schemas.js';

/** The longest that a server holds a call that waits for a change. The caller then asks again. */
export const LONG_POLL_MS = 20_000;

/** The `responseId` that stands for Hadoop's `REINIT_TRACKER` action. */
export const REINIT_RESPONSE_ID = 0;

/** A job as its client sees it. */
export interface JobStatus {
  readonly job: JobId;
  readonly name: string;
  readonly user: string;
  readonly queue: string;
  /** The pool that its scheduler put it in, if the scheduler has pools. */
  readonly pool?: string;
  readonly priority: Priority;
  /** In milliseconds since 1970, by the JobTracker's clock. */
  readonly submittedMs: number;
  /** Set once the job has ended, and its output is committed or removed. */
  readonly finishedMs?: number;
  /** The output folder. */
  readonly output: QualifiedPath;
  readonly maps: number;
  readonly reduces: number;
  readonly state: JobState;
  /** How far its maps are, from 0 to 1. */
  readonly mapProgress: number;
  /** How far its reduces are, from 0 to 1. */
  readonly reduceProgress: number;
  /** The counters of one attempt of each task: the one that succeeded, or the one with the most progress. */
  readonly counters: readonly CounterValue[];
  /** The first 20 attempts that failed, in order. */
  readonly failures: readonly AttemptFailure[];
  /** Why it failed or was killed. For a running job: what it waits for, once the whole cluster has been idle for 10 s. */
  readonly diagnostics?: string;
  /** The task that failed it, if one did. */
  readonly failedTask?: TaskId;
  /** Grows whenever anything else here changes, apart from a running job's `diagnostics`. */
  readonly version: number;
}

/** An attempt that failed. */
export interface AttemptFailure {
  readonly attempt: AttemptId;
  readonly host: string;
  /** The error, with the lines of the job's own code that led to it. */
  readonly diagnostics: string;
}

const login = z.partial(z.object({ token: z.string(), address: z.string(), user: z.string() }));
const job = z.string().check(z.refine(isJobId));

/** The fields of a {@link JobStatus} that a list of jobs does not have. */
export type JobDetail = 'counters' | 'failures' | 'diagnostics' | 'failedTask' | 'version';

/** Makes the schemas of the fields that a job's status and its line in a list share. */
export const listingFields = (): FieldSchemas<Omit<JobStatus, JobDetail>> => ({
  job: z.string(),
  name: z.string(),
  user: z.string(),
  queue: z.string(),
  pool: z.optional(z.string()),
  priority: z.enum(PRIORITIES),
  submittedMs: anyNumber,
  finishedMs: z.optional(anyNumber),
  output: qualifiedPathSchema(),
  maps: count,
  reduces: count,
  state: z.enum(['PREP', 'RUNNING', 'SUCCEEDED', 'FAILED', 'KILLED']),
  mapProgress: anyNumber,
  reduceProgress: anyNumber,
});

/** Makes the schema of a {@link JobStatus}. */
export const jobStatusSchema = (): Schema<JobStatus> =>
  struct('JobStatus', {
    ...listingFields(),
    counters: z.array(counterSchema),
    failures: z.array(
      struct<AttemptFailure>('AttemptFailure', {
        attempt: z.string(),
        host: z.string(),
        diagnostics: z.string(),
      }),
    ),
    diagnostics: z.optional(z.string()),
    failedTask: z.optional(z.string()),
    version: count,
  });

/** What a client asks of the JobTracker. */
export const JobSubmissionProtocol = defineProtocol('JobSubmissionProtocol', {
  /** Gives a new id, and the folder in which to stage that job's files. */
  getNewJobId: call(
    z.object({}),
    returns(() => z.object({ job, stagingDir: qualifiedPathSchema() })),
  ),
  /** Safe to repeat. Logins travel here, and not among the staged files, which others may read. */
  submitJob: call(z.object({ job, logins: z.optional(z.record(z.string(), login)) }), nothing),
  /** Waits for a status later than `afterVersion`, or for the job's end. */
  getJobStatus: call(z.object({ job, afterVersion: z.int() }), returns(jobStatusSchema)),
  /** Stops a job, unless it has ended. */
  killJob: call(z.object({ job }), nothing),
});

const attemptReport = z.object({
  attempt: z.string(),
  state: attemptStateSchema,
  phase: phaseSchema,
  progress: z.number(),
  message: z.string(),
  counters: z.readonly(z.array(counterSchema)),
  mapOutputChecksum: z.optional(count),
  files: z.optional(z.readonly(z.array(z.object({ name: z.string(), sizeBytes: count })))),
  diagnostics: z.optional(z.string()),
  /** In skipping mode, the records that it last announced. */
  nextRecords: z.optional(z.object({ start: count, end: count })),
  /** Whether it failed because part of the cluster was unavailable. */
  isOutage: z.optional(z.boolean()),
  /** Whether it failed for a fault in the input or the job's file, which every attempt would meet. */
  isPermanent: z.optional(z.boolean()),
});

/** The state of one attempt, as a heartbeat reports it. */
export type AttemptReport = z.infer<typeof attemptReport>;

/** The report on an attempt that has only just been launched. */
export function firstReport(attempt: AttemptId): AttemptReport {
  return { attempt, state: 'RUNNING', phase: 'STARTING', progress: 0, message: '', counters: [] };
}

/** Whether an attempt has given up its slot. */
export function hasEnded({ state }: AttemptReport): boolean {
  return state !== 'RUNNING' && state !== 'COMMIT_PENDING';
}

const trackerProfile = z.object({
  host: z.string(),
  rack: z.string(),
  address: z.string(),
  /** Its incarnation: a random name that is new at each start, so that the JobTracker notices a restart. */
  life: z.string(),
  slots: z.object({ map: count, reduce: count }),
  memoryMb: z.optional(count),
});

/** A TaskTracker's identity and capacity, which every heartbeat repeats. */
export type TrackerProfile = z.infer<typeof trackerProfile>;

const fetchFailure = z.object({ reduce: z.string(), map: z.string(), reason: z.string() });

/** A reduce's attempt could not copy the output of a map's. */
export type FetchFailureReport = z.infer<typeof fetchFailure>;

const heartbeat = z.object({
  tracker: trackerProfile,
  /** The id of the last response received, or 0 on first contact. */
  responseId: count,
  attempts: z.array(attemptReport),
  fetchFailures: z.array(fetchFailure),
  /** The jobs for which it keeps files. */
  jobs: z.array(job),
});

/** What a TaskTracker tells the JobTracker. */
export type Heartbeat = z.infer<typeof heartbeat>;

/** What an attempt may use before its TaskTracker fails it. */
export interface AttemptLimits {
  /** The time without progress; 0 for no limit. */
  readonly timeoutMs: number;
  /** The resident memory of all its processes. */
  readonly memoryMb?: number;
}

/** Tells a TaskTracker to start an attempt. */
export interface LaunchAction {
  readonly kind: 'LAUNCH_TASK';
  readonly task: TaskSpec;
  /** The job's user, with whose rights the attempt reads and writes. */
  readonly user: string;
  /** Its logins to other clusters. */
  readonly logins?: RemoteLogins;
  /** Where the job's files are. */
  readonly jobDir: QualifiedPath;
  readonly limits: AttemptLimits;
}

/** An instruction in the response to a heartbeat. The JobTracker never calls a TaskTracker. */
export type TrackerAction =
  | LaunchAction
  | { readonly kind: 'COMMIT_TASK' | 'KILL_TASK'; readonly attempt: AttemptId }
  | { readonly kind: 'KILL_JOB'; readonly job: JobId };

/** The JobTracker's answer to a heartbeat. */
export interface HeartbeatResponse {
  /**
   * To be sent back with the next heartbeat, to acknowledge this response. 0 means that the
   * tracker is unknown, and must drop all that it has before it makes first contact again.
   */
  readonly responseId: number;
  readonly actions: readonly TrackerAction[];
}

function responseSchema(): Schema<HeartbeatResponse> {
  const action = z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('LAUNCH_TASK'),
      task: taskSpecSchema(),
      user: z.string(),
      logins: z.optional(z.record(z.string(), login)),
      jobDir: qualifiedPathSchema(),
      limits: struct<AttemptLimits>('AttemptLimits', {
        timeoutMs: anyNumber,
        memoryMb: z.optional(anyNumber),
      }),
    } satisfies FieldSchemas<LaunchAction>),
    z.object({ kind: z.enum(['COMMIT_TASK', 'KILL_TASK']), attempt: z.string() }),
    z.object({ kind: z.literal('KILL_JOB'), job: z.string() }),
  ]);
  return struct('HeartbeatResponse', { responseId: count, actions: z.array(action) });
}

/** What a TaskTracker asks of the JobTracker. */
export const InterTrackerProtocol = defineProtocol('InterTrackerProtocol', {
  /** Reports a tracker's attempts, and gets its next actions. A repeated one gets the same response. */
  heartbeat: call(heartbeat, returns(responseSchema)),
  /** Waits until the JobTracker has actions for the tracker, which then sends a heartbeat at once. */
  awaitOrders: call(z.object({ host: z.string() }), nothing),
  /** Waits until the job has finished maps from number `from` on. */
  getMapCompletions: call(
    z.object({ job, from: count }),
    returns(() => z.readonly(z.array(completionSchema()))),
  ),
  /** Throws unless `user` may read the job's logs. */
  checkAccess: call(z.object({ job, user: z.string() }), nothing),
});

const segment = z.object({ attempt: z.string(), partition: count });

/** What a reduce asks of the TaskTracker that ran a map. */
export const ShuffleProtocol = defineProtocol('ShuffleProtocol', {
  /** Gives the size of one partition of a map's output. A small one comes with it, which saves a call. */
  mapOutputSize: call(
    segment,
    returns(() => z.object({ sizeBytes: count, data: z.optional(bytes) })),
  ),
  /** Sends that partition, in pieces. */
  mapOutput: stream(
    segment,
    returns(() => z.object({ data: bytes })),
  ),
});
