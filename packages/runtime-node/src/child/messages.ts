import type {
  Address,
  AttemptId,
  HowdahEvent,
  LocalJob,
  NodeLocation,
  RecordRange,
  TaskEvent,
  TaskSpec,
  TaskStatus,
} from '@howdah/contracts';
import type { Credentials } from '@howdah/rpc';

/** The descriptor of a pipe on which nothing is written. Its end tells a child that it is an orphan. */
export const LIFELINE_FD = 4;

/** How a task process reaches its cluster. */
export interface ClusterContact {
  /** The transport's module. */
  readonly transport: string;
  /** Where the NameNode is. */
  readonly nameNode: Address;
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

/** What a launcher tells a task process. An answer carries the `id` of its question. */
export type ToChild =
  | { readonly kind: 'job'; readonly job: LocalJob; readonly cluster: ClusterContact }
  | { readonly kind: 'task'; readonly task: TaskSpec; readonly directory: string }
  | { readonly kind: 'answer'; readonly id: number; readonly answer: unknown };

/** What a task process tells its launcher: the umbilical, and how the attempt ended. */
export type FromChild =
  | { readonly kind: 'statusUpdate'; readonly status: TaskStatus }
  | { readonly kind: 'report'; readonly event: TaskEvent }
  | { readonly kind: 'fetchFailed'; readonly map: AttemptId; readonly reason: string }
  | { readonly kind: 'question'; readonly id: number; readonly question: Question }
  | { readonly kind: 'event'; readonly event: HowdahEvent }
  | { readonly kind: 'done' }
  | { readonly kind: 'failed'; readonly diagnostics: string };
