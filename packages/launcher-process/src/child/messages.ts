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
  /** The TaskTracker's place. */
  readonly location: NodeLocation;
  /** The job's user's. They travel this way since others can read a command line. */
  readonly credentials: Credentials;
}

/** The calls of the umbilical that have an answer. */
export type Question =
  | { readonly kind: 'mapCompletions'; readonly from: number }
  | { readonly kind: 'reportNextRecordRange'; readonly range: RecordRange | undefined }
  | { readonly kind: 'commitPending' };

/** The answer to `findNameNode`: where it is now, or why that is not known. */
export type NameNodeAnswer = { readonly address: Address } | { readonly problem: string };

/** The first that a task process hears. */
export interface JobOrder {
  /** The job whose attempts it is to run. */
  readonly job: LocalJob;
  /** How to reach the cluster. */
  readonly cluster: ClusterContact;
}

/** An attempt for a task process to run. */
export interface TaskOrder {
  /** What it is to do. */
  readonly task: TaskSpec;
  /** Its scratch space. */
  readonly directory: string;
  /** Where its job's distributed cache is. */
  readonly cachedFiles: CachedFiles;
}

/** What a launcher tells a task process. An answer carries the `id` of its question. */
export type ToChild =
  | ({ readonly kind: 'job' } & JobOrder)
  | ({ readonly kind: 'task' } & TaskOrder)
  | { readonly kind: 'answer'; readonly id: number; readonly answer: unknown };

/** What a task process tells its launcher: the umbilical, and how the attempt ended. */
export type FromChild =
  | { readonly kind: 'statusUpdate'; readonly status: TaskStatus }
  | { readonly kind: 'report'; readonly event: TaskEvent }
  | { readonly kind: 'fetchFailed'; readonly map: AttemptId; readonly reason: string }
  | { readonly kind: 'question'; readonly id: number; readonly question: Question }
  | { readonly kind: 'findNameNode'; readonly id: number }
  | { readonly kind: 'event'; readonly event: HowdahEvent }
  | { readonly kind: 'done' }
  | { readonly kind: 'failed'; readonly diagnostics: string; readonly code?: ErrorCode };
