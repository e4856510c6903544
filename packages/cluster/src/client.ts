import {
  overlay,
  reporter,
  required,
  type Configuration,
  type Environment,
  type FileSystem,
  type JobBundle,
  type NodeLocation,
  type QualifiedPath,
  type RemoteFileSystems,
} from '@howdah/contracts';
import { connectHdfs, type HdfsClient } from '@howdah/hdfs-core';
import type { JobModule } from '@howdah/job-api';
import { formatSettings } from '@howdah/job-api/framework';
import {
  JobAdmin,
  JobClient,
  memoryScratch,
  type JobInputPaths,
  type JobLoader,
  type JobResult,
  type LocalRun,
  type NewJob,
  type WatchOptions,
} from '@howdah/mr-core';
import { checkGivenKeys, jobSettings, withConfiguredPaths } from '@howdah/mr-core/keys';
import type { Credentials, Target } from '@howdah/rpc';
import { connector } from './connector.js';
import { DeclaredKeys } from './declared-keys.js';
import { checkAgainstCluster, checkJobOnCluster } from './job-keys.js';
import { allSettings } from './settings.js';

/** A job, and what to run it on. */
export interface JobRequest<Job> extends WatchOptions {
  readonly job: Job;
  /** Files, folders and globs; none for a job that makes its own input. */
  readonly input?: JobInputPaths;
  /** A folder that does not exist yet. */
  readonly output: string;
  /** How many reduce tasks; 0 for a map-only job. */
  readonly reducers?: number;
  /**
   * The encoding of text input; UTF-8 by default. A list, such as `gbk,old.txt=latin1`, sets it for
   * single inputs.
   */
  readonly encoding?: string;
  /** Configuration keys for this job, as `-D` gives them. */
  readonly conf?: Configuration;
  /**
   * Files or folders that each task finds beside it: `path` or `path#name`. Paths with no scheme
   * are local.
   */
  readonly files?: readonly string[];
  /** The same for archives, which are unpacked. */
  readonly archives?: readonly string[];
  /** Runs only this task, such as `m_000003`, in this process and writing nothing: for a debugger. */
  readonly replay?: string;
}

/** A job's code, bundled so that it can be sent to other processes. */
export class BundledJob {
  constructor(
    /** The job's name, unless its code sets one. */
    readonly name: string,
    readonly bundle: JobBundle,
  ) {}
}

/** One user's client of a cluster, for its files and its jobs. */
export interface ClusterClient<Job = JobModule | BundledJob> {
  readonly hdfs: HdfsClient;
  /** Lists and controls the jobs, the TaskTrackers and the queues. */
  readonly jobs: JobAdmin;
  /**
   * Runs a job, and resolves once its output is complete.
   * @param spaceFor - Gives local files to a task that runs in this process. By default it has none.
   * @throws `JOB_FAILED`, `JOB_KILLED`, or the reason why it could not be submitted.
   */
  runJob(request: JobRequest<Job>, spaceFor?: LocalRun['spaceFor']): Promise<JobResult>;
  /** Gets an id for a job whose splits the caller computes, as the driver of a Java job does. */
  newJob(watch?: WatchOptions): Promise<NewJob>;
}

/** Who the client is, and where the cluster's masters are. */
export interface ClusterClientOptions {
  readonly credentials: Credentials;
  readonly nameNode: Target;
  readonly jobTracker: Target;
  readonly loader: JobLoader;
  /** Gives the keys of the cluster's parts, to check each job's keys against. None by default. */
  readonly declaredKeys?: () => DeclaredKeys | Promise<DeclaredKeys>;
  /** If given, large local files are cut so that this many map slots get equal shares. */
  readonly mapSlots?: number;
  /** The node that the caller runs on, if any. Its DataNode is preferred. */
  readonly location?: NodeLocation;
  /** File systems besides HDFS, such as the local one. */
  readonly fileSystems?: readonly FileSystem[];
  /** Opens `webhdfs:` paths. Without it they are refused. */
  readonly remote?: RemoteFileSystems;
  /**
   * Where relative paths start, for each file system. Paths with no scheme belong to the first. By
   * default, the user's home folder on HDFS.
   */
  readonly workingDirectories?: readonly QualifiedPath[];
}

/** The home folder of `user` on HDFS. */
export function homeOf(user: string): QualifiedPath {
  return { scheme: 'hdfs', path: `/user/${user}` };
}

/** Connects to a cluster that is running, here or elsewhere. Close `hdfs` when done. */
export function connectCluster(
  environment: Environment,
  options: ClusterClientOptions,
): ClusterClient {
  const { credentials, nameNode, jobTracker, loader, fileSystems, remote, location } = options;
  const { user } = credentials;
  const { workingDirectories = [homeOf(user)], declaredKeys = () => new DeclaredKeys() } = options;
  const { scheme } = required(workingDirectories[0], 'a working directory');
  const connect = connector(environment, {
    nameNode,
    fileSystems,
    remote,
    location,
    credentialsOf: () => credentials,
  });
  const jobClient = (declared: DeclaredKeys): JobClient => {
    const parts = {
      user,
      conf: environment.conf,
      settings: [...allSettings, ...declared.settings],
      workingDirectories,
      clock: environment.clock,
      report: reporter(environment, `client:${user}`),
      connect,
      remote,
      jobTracker,
      loader,
      mapSlots: options.mapSlots,
      checkJobFileKeys(conf: Configuration): void {
        declared.check(conf);
        checkAgainstCluster(declared.pick(conf), environment.conf, declared);
      },
    };
    return new JobClient(parts);
  };
  return {
    hdfs: connectHdfs(environment, { nameNode, credentials, location }),
    jobs: new JobAdmin({ connect: () => connect(user, {}), jobTracker, workingDirectories }),
    newJob: async (watch) => jobClient(await declaredKeys()).newJob(watch),
    async runJob(request, spaceFor = () => ({ scratch: memoryScratch() })) {
      const declared = await declaredKeys();
      const conf = confOf(request, declared);
      const {
        job,
        input = [],
        output,
        files,
        archives,
        replay,
      } = withConfiguredPaths(request, scheme);
      checkJobOnCluster(conf, environment.conf, declared, request.onTrouble);
      const { name, bundle } =
        job instanceof BundledJob ? job : { name: 'job', bundle: loader.hold(job) };
      return jobClient(declared).runJob(
        { name, bundle, input, output, files, archives, replay, spaceFor, conf },
        request,
      );
    },
  };
}

/**
 * The keys that a request sets, by `conf` or by an option of its own.
 * @throws `UNSUPPORTED` or `INVALID_ARGUMENT` for a key that the job would ignore.
 */
export function confOf(
  { job, conf = {}, reducers, encoding }: Partial<JobRequest<unknown>>,
  declared: DeclaredKeys = new DeclaredKeys(),
): Configuration {
  checkGivenKeys(declared.omit(conf), job instanceof BundledJob ? job.bundle : undefined);
  declared.check(conf);
  return overlay(allSettings, conf, {
    ...(reducers !== undefined && { [jobSettings.reducers.keys[0]]: String(reducers) }),
    ...(encoding !== undefined && { [formatSettings.encoding.keys[0]]: encoding }),
  });
}
