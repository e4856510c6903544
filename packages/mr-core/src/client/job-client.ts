import {
  HowdahError,
  messageOf,
  overlay,
  type Configuration,
  type JobBundle,
  type JobId,
  type QualifiedPath,
  type Setting,
} from '@howdah/contracts';
import type { Stub, Target } from '@howdah/rpc';
import { OutputCommitter } from '../committer.js';
import { writeJobFiles } from '../job-files.js';
import type { Job } from '../job/job.js';
import type { JobLoader } from '../job/loader.js';
import { fileSystemOf, type Access, type Connect } from '../paths.js';
import { JobSubmissionProtocol, type JobStatus } from '../protocols.js';
import { readJobSettings } from '../settings.js';
import { computeSplits } from './splits.js';

/** A job to run. */
export interface JobSpec {
  /** Its code. */
  readonly bundle: JobBundle;
  /** Its name, unless its definition or its configuration gives one. */
  readonly name: string;
  /** Files, folders and globs. */
  readonly input: readonly QualifiedPath[];
  /** A folder that does not exist yet. */
  readonly output: QualifiedPath;
  /** What overrides the cluster's configuration and the job's own. */
  readonly conf: Configuration;
}

/** How to follow a job. */
export interface WatchOptions {
  /** Called whenever the job's status changes. */
  readonly onStatus?: (status: JobStatus) => void;
  /** Kills the job. It then leaves no output. */
  readonly signal?: AbortSignal;
}

/** What a {@link JobClient} works with. */
export interface JobClientOptions {
  /** Who submits. */
  readonly user: string;
  /** The cluster's configuration. */
  readonly conf: Configuration;
  /** Every setting that the cluster knows, so that one spelling of a key can override another. */
  readonly settings: readonly Setting<unknown>[];
  /** Reaches the cluster. */
  readonly connect: Connect;
  /** Where the JobTracker is. */
  readonly jobTracker: Target;
  /** Loads the job here too, since its input format computes the splits. */
  readonly loader: JobLoader;
}

type JobTracker = Stub<typeof JobSubmissionProtocol>;

/** Submits jobs, and follows them to their end. */
export class JobClient {
  constructor(private readonly options: JobClientOptions) {}

  /**
   * Runs a job, and resolves to its last status once it has succeeded.
   * @throws `JOB_FAILED`, `JOB_KILLED`, or the reason why it could not be submitted.
   */
  async runJob(spec: JobSpec, { onStatus, signal }: WatchOptions = {}): Promise<JobStatus> {
    const job = await this.options.loader.load(spec.bundle);
    const conf = await this.configure(job, spec);
    const access = this.options.connect(this.options.user, conf);
    try {
      const jobTracker = access.rpc.stub(JobSubmissionProtocol, this.options.jobTracker);
      const id = await submit(access, jobTracker, job, { ...spec, conf }, signal);
      return await follow(jobTracker, id, { onStatus, signal });
    } finally {
      access.close();
    }
  }

  private async configure(job: Job, spec: JobSpec): Promise<Configuration> {
    const { settings, conf: clusterConf } = this.options;
    const conf = overlay(settings, overlay(settings, clusterConf, job.conf), spec.conf);
    readJobSettings(conf);
    try {
      await job.check?.(conf);
    } catch (error) {
      throw new HowdahError('INVALID_JOB', `The job refused to start: ${messageOf(error)}`);
    }
    return conf;
  }
}

async function submit(
  access: Access,
  jobTracker: JobTracker,
  job: Job,
  { bundle, name, input, output, conf }: JobSpec,
  signal?: AbortSignal,
): Promise<JobId> {
  if (input.length === 0) throw new HowdahError('INVALID_JOB', 'A job needs at least one input.');
  const settings = readJobSettings(conf);
  const { job: id, stagingDir } = await jobTracker.getNewJobId({}, { signal });
  await new OutputCommitter(fileSystemOf(access, output), output.path).checkOutput();
  const splits = await computeSplits(access, input, job.input, conf);
  const description = {
    name: settings.name ?? job.name ?? name,
    conf,
    cache: [],
    output,
    maps: splits.length,
    reduces: settings.reducers ?? job.reducers,
  };
  const staging = fileSystemOf(access, stagingDir);
  try {
    const files = { 'job.json': description, 'job.bundle': bundle, 'job.split': splits };
    await writeJobFiles(staging, stagingDir.path, files, settings.submitReplication);
    if (signal?.aborted)
      throw new HowdahError('JOB_KILLED', 'The job was stopped before it began.');
    await jobTracker.submitJob({ job: id });
    return id;
  } catch (error) {
    // The first error is the one worth telling.
    await staging.delete(stagingDir.path, { recursive: true }).catch(() => undefined);
    throw error;
  }
}

async function follow(
  jobTracker: JobTracker,
  job: JobId,
  { onStatus, signal }: WatchOptions,
): Promise<JobStatus> {
  // If the JobTracker is out of reach, the loop below says so.
  const kill = (): void => void jobTracker.killJob({ job }).catch(() => undefined);
  if (signal?.aborted) kill();
  signal?.addEventListener('abort', kill);
  try {
    for (let afterVersion = -1; ;) {
      const status = await jobTracker.getJobStatus({ job, afterVersion });
      if (status.version > afterVersion) onStatus?.(status);
      afterVersion = status.version;
      if (status.state === 'SUCCEEDED') return status;
      if (status.state === 'FAILED' || status.state === 'KILLED') {
        const outcome = status.state === 'FAILED' ? 'failed' : 'was killed';
        throw new HowdahError(`JOB_${status.state}`, `${job} ${outcome}: ${status.diagnostics}`);
      }
    }
  } finally {
    signal?.removeEventListener('abort', kill);
  }
}
