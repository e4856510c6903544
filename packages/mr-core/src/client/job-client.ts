import {
  overlay,
  type Clock,
  type Configuration,
  type JobBundle,
  type QualifiedPath,
  type RemoteFileSystems,
  type RemoteLogin,
  type RemoteLogins,
  type Reporter,
  type Setting,
} from '@howdah/contracts';
import type { Target } from '@howdah/rpc';
import { OutputCommitter } from '../committer.js';
import type { JobLoader } from '../job/loader.js';
import type { LocalRun } from '../local/local-runner.js';
import { fileSystemOf, parsePath, type Connect } from '../paths.js';
import { JobSubmissionProtocol, type JobStatus } from '../protocols.js';
import { findCacheFiles, type CacheRequest } from './cache-files.js';
import { runJobCode, type WatchOptions } from './follow.js';
import { bindInputs, type JobInputPaths } from './named-inputs.js';
import { parseTaskChoice } from './replay.js';
import { Stage } from './stage.js';
import { unlessStopped } from './stopping.js';

/** A job to run, or a chain of them. */
export interface JobSpec extends CacheRequest {
  /** Its code. */
  readonly bundle: JobBundle;
  /** Its name, unless its definition or its configuration gives one. */
  readonly name: string;
  /** What it reads. */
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
  /** The jobs that ran before it in its chain. */
  readonly earlier: readonly JobStatus[];
}

/** What a {@link JobClient} works with. */
export interface JobClientOptions {
  /** Who submits. */
  readonly user: string;
  /** The cluster's configuration. */
  readonly conf: Configuration;
  /** Every setting that the cluster knows, so that one spelling of a key can override another. */
  readonly settings: readonly Setting<unknown>[];
  /** Where relative paths start, for each file system. Bare paths belong to the first. */
  readonly workingDirectories: readonly QualifiedPath[];
  /** Reaches the cluster. */
  readonly connect: Connect;
  /** Finds the logins for `webhdfs:` paths. Without it they are refused. */
  readonly remote?: Pick<RemoteFileSystems, 'logIn'>;
  /** Where the JobTracker is. */
  readonly jobTracker: Target;
  /** Loads the job here too, since its input format computes the splits. */
  readonly loader: Pick<JobLoader, 'load'>;
  /** The time. */
  readonly clock: Clock;
  /** Takes its events. */
  readonly report: Reporter;
}

/** Submits jobs, and follows them to their end. */
export class JobClient {
  constructor(private readonly options: JobClientOptions) {}

  /**
   * Runs a job, or each job of a chain in turn, and resolves once the last has succeeded.
   * @throws a `JobFailure`, or the reason why the job could not be submitted.
   */
  async runJob(spec: JobSpec, watch: WatchOptions = {}): Promise<JobResult> {
    const { user, settings, workingDirectories, connect, loader, clock, report } = this.options;
    const { name, bundle, spaceFor } = spec;
    const confOver = (defaults: Configuration): Configuration =>
      overlay(settings, overlay(settings, this.options.conf, defaults), spec.conf);
    const chain = await runJobCode(watch, () => loader.load(bundle, confOver({})));
    const replay =
      spec.replay === undefined ? undefined : parseTaskChoice(spec.replay, chain.length);
    const parse = (text: string): QualifiedPath => parsePath(text, workingDirectories);
    // As in Hadoop, a bare path of the cache is a local file even when other bare paths are not.
    const localFirst = workingDirectories.toSorted(
      (a, b) => Number(b.scheme === 'file') - Number(a.scheme === 'file'),
    );
    const output = parse(spec.output);
    let inputs = bindInputs(chain[0]!, spec.input, parse);

    const cached = [...(spec.files ?? []), ...(spec.archives ?? [])].map(parse);
    const logins = await this.logInTo([output, ...inputs.map(({ path }) => path), ...cached]);
    const access = connect(user, confOver({}), logins);
    const handedOn: QualifiedPath[] = [];
    async function discard(count: number): Promise<void> {
      for (const path of handedOn.splice(0, count)) {
        // A folder left in the staging area harms no result.
        await fileSystemOf(access, path)
          .delete(path.path, { recursive: true })
          .catch(() => undefined);
      }
    }
    try {
      const jobTracker = access.rpc.stub(JobSubmissionProtocol, this.options.jobTracker);
      const cache = await unlessStopped(
        watch.signal,
        findCacheFiles(access, spec, (text) => parsePath(text, localFirst)),
      );
      const shared = {
        user,
        access,
        logins,
        jobTracker,
        clock,
        report,
        loader,
        cache,
        watch,
        chainLength: chain.length,
        name,
        bundle,
        spaceFor,
      };
      const stages = chain.map((job, index) => new Stage(shared, job, index, confOver(job.conf)));
      if (!replay) {
        const committer = new OutputCommitter(fileSystemOf(access, output), output.path);
        await unlessStopped(watch.signal, committer.checkOutput());
      }

      const earlier: JobStatus[] = [];
      for (const stage of stages.slice(0, replay?.stage ?? -1)) {
        const { status, output: path } = await stage.run(inputs);
        earlier.push(status);
        await discard(handedOn.push(path) - 1);
        inputs = [{ path, format: chain[earlier.length]!.sources.get(undefined)!.input }];
      }
      const last = stages[earlier.length]!;
      const status = replay
        ? await last.replay(inputs, output, replay)
        : (await last.run(inputs, output)).status;
      return { ...status, earlier };
    } finally {
      await discard(Infinity);
      access.close();
    }
  }

  /** A job takes along the logins for the clusters that it names, and no others. */
  private async logInTo(paths: readonly QualifiedPath[]): Promise<RemoteLogins> {
    const { remote, user } = this.options;
    if (!remote) return {};
    const logins: Record<string, RemoteLogin> = {};
    for (const { authority } of paths) {
      if (authority !== undefined) logins[authority] ??= await remote.logIn(authority, user);
    }
    return logins;
  }
}
