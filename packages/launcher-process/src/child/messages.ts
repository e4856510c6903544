import type {
  Address,
  AttemptId,
  ErrorCode,
  HowdahEvent,
  LocalJob,
  NodeLocation,
  RecordRange,
  TaskEvent,
  TaskSpec,
  TaskStatus,
} from '@howdah/contracts';
import type { Credentials } from '@howdah/rpc';
import type { CachedFiles } from '../cache/localize.js';

/** How a task process reaches its cluster. */
export interface ClusterContact {
  /** The transport's module. */
  readonly transport: string;
  /** The TaskTracker's host and rack. */
  readonly location: NodeLocation;
  /** Those of the job's user. They are sent in a message, since others can read a command line. */
  readonly credentials: Credentials;
}

/** The calls of the umbilical that have a reply. */
export type UmbilicalRequest =
  | { readonly kind: 'mapCompletions'; readonly from: number }
  | { readonly kind: 'reportNextRecordRange'; readonly range: RecordRange | undefined }
  | { readonly kind: 'commitPending' };

/** The reply to `findNameNode`: where it is now, or why that is not known. */
export type NameNodeReply = { readonly address: Address } | { readonly problem: string };

/** The first message that a task process gets, and the first of each later job. */
export interface JobMessage {
  /** The job whose attempts it is to run. */
  readonly job: LocalJob;
  readonly cluster: ClusterContact;
  /** Whether to say after each attempt if the process is clean: fit to serve another job. */
  readonly mayPassOn?: boolean;
}

/** An attempt for a task process to run. */
export interface TaskMessage {
  readonly task: TaskSpec;
  /** Its scratch space. */
  readonly directory: string;
  /** Where its job's distributed cache is. */
  readonly cachedFiles: CachedFiles;
  /** Where it also looks for files to read, if there is no cluster. */
  readonly callerDirectory?: string;
  /** Where a reduce finds the output of maps, if it need not ask their TaskTrackers. */
  readonly trackerFolders?: readonly string[];
}

/** What a launcher sends to a task process. A reply carries the `id` of its request. */
export type ToChild =
  | ({ readonly kind: 'job' } & JobMessage)
  | ({ readonly kind: 'task' } & TaskMessage)
  | { readonly kind: 'reply'; readonly id: number; readonly reply: unknown };

/** What a task process sends to its launcher: the umbilical, and how the attempt ended. */
export type FromChild =
  | { readonly kind: 'statusUpdate'; readonly status: TaskStatus }
  | { readonly kind: 'report'; readonly event: TaskEvent }
  | { readonly kind: 'fetchFailed'; readonly map: AttemptId; readonly reason: string }
  | { readonly kind: 'request'; readonly id: number; readonly request: UmbilicalRequest }
  | { readonly kind: 'findNameNode'; readonly id: number }
  | { readonly kind: 'event'; readonly event: HowdahEvent }
  | { readonly kind: 'done'; readonly isClean: boolean }
  | { readonly kind: 'failed'; readonly diagnostics: string; readonly code?: ErrorCode };
