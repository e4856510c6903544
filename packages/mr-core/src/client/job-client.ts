import {
  overlay,
  parsePath,
  required,
  type Configuration,
  type QualifiedPath,
} from '@howdah/contracts';
import { OutputCommitter } from '../committer.js';
import { fileSystemOf } from '../access.js';
import { JobSubmissionProtocol, type JobStatus } from '../protocols.js';
import { findCacheFiles, parseCachePath } from './cache-files.js';
import { runJobCode, type WatchOptions } from './follow.js';
import type { JobClientOptions, JobResult, JobSpec } from './job-spec.js';
import { logInTo } from './logins.js';
import { bindInputs } from './named-inputs.js';
import { newPlannedJob, type NewJob } from './planned-job.js';
import { parseTaskChoice } from './replay.js';
import { Stage } from './stage.js';
import { cancellable } from './cancellation.js';

/**
 * Submits jobs, and follows them to their end. A cluster's client has one behind its `runJob`.
 *
 * ```text
 * get a job id -> compute the splits -> stage job.json, job.bundle and job.split on HDFS
 *   -> submit -> wait for each new status, until the job has ended
 * ```
 *
 * @example
 * ```ts
 * const { counters } = await client.runJob(
 *   { bundle, name: 'wordcount', input: 'books', output: 'counts', conf: {}, spaceFor },
 *   { onStatus: ({ mapProgress }) => console.log(mapProgress) },
 * );
 * ```
 *
 * @see [How a job runs](manual:mapreduce)
 * @see [MR-8](manual:spec/mapreduce#mr-8)
 * @see [MR-29](manual:spec/mapreduce#mr-29)
 */
export class JobClient {
  constructor(private readonly options: JobClientOptions) {}

  /**
   * Runs a job, or each job of a chain or a flow, and resolves once the last has succeeded.
   * @throws a `JobFailure`, or the reason why the job could not be submitted.
   */
  async runJob(spec: JobSpec, watch: WatchOptions = {}): Promise<JobResult> {
    const { user, settings, workingDirectories, connect, loader, clock, report } = this.options;
    const { name, bundle, spaceFor } = spec;
    const confOver = (defaults: Configuration): Configuration =>
      overlay(settings, overlay(settings, this.options.conf, defaults), spec.conf);
    const chain = await runJobCode(watch, () => loader.load(bundle, confOver({})));
    if (chain.length === 0) {
      const { FlowClient } = await import('./flow-client.js');
      return new FlowClient(this.options, spec, watch, confOver).run();
    }
    for (const job of chain) this.options.checkJobFileKeys?.(job.conf);
    const replay =
      spec.replay === undefined ? undefined : parseTaskChoice(spec.replay, chain.length);
    const parse = (text: string): QualifiedPath => parsePath(text, workingDirectories);
    const output = parse(spec.output);
    let inputs = bindInputs(required(chain[0], 'the first job of a chain'), spec.input, parse);

    const cached = [...(spec.files ?? []), ...(spec.archives ?? [])].map(parse);
    const logins = await logInTo(
      [output, ...inputs.map(({ path }) => path), ...cached],
      this.options,
    );
    const access = connect(user, confOver({}), logins);
    const intermediateOutputs: QualifiedPath[] = [];
    async function discard(count: number): Promise<void> {
      for (const path of intermediateOutputs.splice(0, count)) {
        // A folder left in the staging area does not affect any result.
        await fileSystemOf(access, path)
          .delete(path.path, { recursive: true })
          .catch(() => undefined);
      }
    }
    try {
      const jobTracker = access.rpc.stub(JobSubmissionProtocol, this.options.jobTracker);
      const cache = await cancellable(
        watch.signal,
        findCacheFiles(access, spec, (text) => parseCachePath(text, workingDirectories)),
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
        mapSlots: this.options.mapSlots,
      };
      const stages = chain.map((job, index) => new Stage(shared, job, index, confOver(job.conf)));
      if (!replay) {
        const committer = new OutputCommitter(fileSystemOf(access, output), output.path);
        await cancellable(watch.signal, committer.checkOutput());
      }

      const earlier: JobStatus[] = [];
      for (const stage of stages.slice(0, replay?.stage ?? -1)) {
        const { status, output: path } = await stage.run(inputs);
        earlier.push(status);
        await discard(intermediateOutputs.push(path) - 1);
        const next = chain[earlier.length]?.sources.get(undefined);
        inputs = [{ path, format: required(next, 'the input of the next job').input }];
      }
      const last = required(stages[earlier.length], 'the last job to run');
      const status = replay
        ? await last.replay(inputs, output, replay)
        : (await last.run(inputs, output)).status;
      return { ...status, earlier };
    } finally {
      await discard(Infinity);
      access.close();
    }
  }

  /** Gets an id for a job whose splits the caller computes, and which the caller then submits. */
  newJob(watch: WatchOptions = {}): Promise<NewJob> {
    const { settings, conf, checkJobFileKeys } = this.options;
    return newPlannedJob(this.options, watch, (given) => {
      checkJobFileKeys?.(given);
      return overlay(settings, conf, given);
    });
  }
}
