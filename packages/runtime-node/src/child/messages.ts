import type {
  Address,
  HowdahEvent,
  LocalJob,
  MapCompletion,
  NodeLocation,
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

/** What a launcher tells a task process. An attempt has one question open at a time. */
export type ToChild =
  | { readonly kind: 'job'; readonly job: LocalJob; readonly cluster: ClusterContact }
  | { readonly kind: 'task'; readonly task: TaskSpec; readonly directory: string }
  | { readonly kind: 'mapCompletions'; readonly completions: readonly MapCompletion[] }
  | { readonly kind: 'commitGranted' };

/** What a task process tells its launcher: the umbilical, and how the attempt ended. */
export type FromChild =
  | { readonly kind: 'statusUpdate'; readonly status: TaskStatus }
  | { readonly kind: 'report'; readonly event: TaskEvent }
  | { readonly kind: 'event'; readonly event: HowdahEvent }
  | { readonly kind: 'mapCompletions'; readonly from: number }
  | { readonly kind: 'commitPending' }
  | { readonly kind: 'done' }
  | { readonly kind: 'failed'; readonly diagnostics: string };
