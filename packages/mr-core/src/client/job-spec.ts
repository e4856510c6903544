/* What a `JobClient` is given, and what it gives back. */
import type {
  Clock,
  Configuration,
  JobBundle,
  QualifiedPath,
  RemoteFileSystems,
  Reporter,
  Setting,
} from '@howdah/contracts';
import type { Target } from '@howdah/rpc';
import type { Connect } from '../access.js';
import type { FlowLoader } from '../flows/flow-file.js';
import type { LocalRun } from '../local/local-runner.js';
import type { JobStatus } from '../protocols.js';
import type { CacheRequest } from './cache-files.js';
import type { JobInputPaths } from './named-inputs.js';

/** A job to run, or a chain or a flow of them. */
export interface JobSpec extends CacheRequest {
  readonly bundle: JobBundle;
  /** Its name, unless its definition or its configuration gives one. */
  readonly name: string;
  /** Files, folders or globs. */
  readonly input: JobInputPaths;
  /** A folder that does not exist yet. */
  readonly output: string;
  /** What overrides the cluster's configuration and the job's own. */
  readonly conf: Configuration;
  /** Runs only this task, in this process, and writes nothing. */
  readonly replay?: string;
  /** Gives local files to a task that runs in this process: one replayed, or a sampling map. */
  readonly spaceFor: LocalRun['spaceFor'];
}

/** A job that has succeeded. */
export interface JobResult extends JobStatus {
  /** The jobs that ran before it in its chain, or all the others of its flow. */
  readonly earlier: readonly JobStatus[];
}

/** The options of a {@link JobClient}. */
export interface JobClientOptions {
  readonly user: string;
  readonly conf: Configuration;
  /** Every setting that the cluster knows, so that one spelling of a key can override another. */
  readonly settings: readonly Setting<unknown>[];
  /** Where relative paths start, for each file system. Bare paths belong to the first. */
  readonly workingDirectories: readonly QualifiedPath[];
  /** Opens the file systems and the RPC client as `user`. */
  readonly connect: Connect;
  /** Finds the logins for `webhdfs:` paths. Without it they are refused. */
  readonly remote?: Pick<RemoteFileSystems, 'logIn'>;
  /** The JobTracker's address, or a function that looks it up. */
  readonly jobTracker: Target;
  /** Loads the job here too, since its input format computes the splits. */
  readonly loader: FlowLoader;
  /** If given, large local files are cut so that this many map slots get equal shares. */
  readonly mapSlots?: number;
  /** Checks the `conf` in each job's file, before any job of a chain runs. It throws to refuse. */
  readonly checkJobFileKeys?: (conf: Configuration) => void;
  readonly clock: Clock;
  readonly report: Reporter;
}
