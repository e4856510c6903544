import {
  jobId,
  overlay,
  type CacheEntry,
  type Configuration,
  type JobBundle,
  type QualifiedPath,
} from '@howdah/contracts';
import { compressionNamed } from '@howdah/io';
import { formatSettings } from '@howdah/job-api/framework';
import type { LocatedSplit } from '../job-files.js';
import { reducersOf, STAGE_KEY } from '../job/chain.js';
import type { Job } from '../job/job.js';
import type { JobLoader } from '../job/loader.js';
import { checkJobKeys } from '../keys/check-job.js';
import type { LocalRun } from '../local/local-runner.js';
import type { JobStatus } from '../protocols.js';
import { jobSettings, readJobSettings, type JobSettings } from '../settings.js';
import { chooseCutPoints, CUT_POINTS_KEY } from '../sort/total-order.js';
import { keyOrders } from '../task/key-rules.js';
import { JobFailure, runJobCode } from './follow.js';
import { SAMPLED_SPLITS, sampleKeys } from './input-sampler.js';
import { replayTask, type TaskChoice } from './replay.js';
import { mayUseNamedOutputs } from './even-splits.js';
import { computeMapSplits, type InputPath } from './splits.js';
import { Submission, type SubmissionContext } from './submission.js';
import { cancellable } from './cancellation.js';

/** What the jobs of one chain have in common. */
export interface ChainContext extends SubmissionContext {
  readonly user: string;
  readonly loader: Pick<JobLoader, 'load'>;
  readonly bundle: JobBundle;
  /** The name of the job's file. */
  readonly name: string;
  readonly chainLength: number;
  /** Whether an earlier job of its flow has run. */
  readonly followsJob?: boolean;
  readonly cache: readonly CacheEntry[];
  /** If given, large local files are cut so that this many map slots get equal shares. */
  readonly mapSlots?: number;
  /** Gives local files to a task that runs in this process. */
  readonly spaceFor: LocalRun['spaceFor'];
}

/** Prepares, submits and follows one job: a single job, or one stage of a chain. */
export class Stage {
  private readonly conf: Configuration;
  private readonly settings: JobSettings;
  private readonly name: string;
  private readonly reduces: number;

  /** Checks the configuration, so that no job of a chain runs if a later one could not. */
  constructor(
    private readonly chain: ChainContext,
    private readonly job: Job,
    private readonly index: number,
    conf: Configuration,
  ) {
    const { chainLength, bundle, watch } = chain;
    checkJobKeys(job, conf, { bundle, index, chainLength, notify: watch.onTrouble });
    // The encoding that was asked for is that of the chain's input. Its own jobs write UTF-8.
    const [encoding] = formatSettings.encoding.keys;
    const laterEncoding = index > 0 && { [encoding]: job.conf[encoding] ?? 'utf-8' };
    this.conf = { ...conf, ...laterEncoding, [STAGE_KEY]: String(index) };
    this.settings = readJobSettings(conf);
    const name = this.settings.name ?? job.name ?? chain.name;
    this.name = chainLength === 1 ? name : `${name}, ${index + 1} of ${chainLength}`;
    this.reduces = reducersOf(job, chainLength, conf);
    if (this.settings.compressMapOutput) compressionNamed(this.settings.mapOutputCodec, 'write');
    job.output.check?.(conf);
  }

  /**
   * Submits the job and follows it to its success.
   * @param output - By default, a folder beside the job's staged files.
   */
  async run(
    inputs: readonly InputPath[],
    output?: QualifiedPath,
  ): Promise<{ status: JobStatus; output: QualifiedPath }> {
    const { name, settings, chain } = this;
    const hasAnswered = chain.followsJob ?? this.index > 0;
    const submission = await Submission.begin(chain, settings.jobTrackerWaitMs, hasAnswered);
    output ??= submission.intermediateOutput;
    const { splits, local } = await this.plan(inputs, output);
    await submission.submit({ ...local, name, splits });
    const status = await submission.follow();
    if (status.state !== 'SUCCEEDED') throw new JobFailure(status, this.index);
    return { status, output };
  }

  /** Runs one of the job's tasks in this process, and resolves to a status with its counters. */
  async replay(
    inputs: readonly InputPath[],
    output: QualifiedPath,
    task: TaskChoice,
  ): Promise<JobStatus> {
    const run = await this.plan(inputs, output);
    const counters = await replayTask(run, task);
    return {
      job: run.local.id,
      name: this.name,
      user: run.local.user,
      queue: '',
      priority: 'NORMAL',
      submittedMs: this.chain.clock.now(),
      output,
      maps: run.local.maps,
      reduces: run.local.reduces,
      state: 'SUCCEEDED',
      mapProgress: 1,
      reduceProgress: 1,
      counters,
      failures: [],
      version: 0,
    };
  }

  /** Computes the splits, and the cut points of a total order. */
  private async plan(
    inputs: readonly InputPath[],
    output: QualifiedPath,
  ): Promise<LocalRun & { splits: LocatedSplit[] }> {
    const { job, conf, reduces } = this;
    const { user, access, clock, loader, bundle, cache, spaceFor, watch } = this.chain;
    // Each file that a map writes holds what its split gave, so those splits must stay Hadoop's.
    const slots = reduces === 0 || mayUseNamedOutputs(bundle) ? undefined : this.chain.mapSlots;
    const splitsUnder = (settings: Configuration): Promise<LocatedSplit[]> =>
      cancellable(watch.signal, computeMapSplits(access, inputs, settings, slots));
    const splits = await splitsUnder(conf);
    const local = {
      id: jobId(clock.now(), 0),
      user,
      conf,
      bundle,
      cache,
      output,
      maps: splits.length,
      reduces,
    };
    const run = { local, splits, loader, access, clock, spaceFor, signal: watch.signal };
    if (job.partition !== 'total-order' || reduces < 2) return run;

    const hint = { [jobSettings.mapsHint.keys[0]]: String(SAMPLED_SPLITS) };
    const sampledSplits = await splitsUnder(overlay([jobSettings.mapsHint], conf, hint));
    const sample = await runJobCode(watch, () => sampleKeys({ ...run, splits: sampledSplits }));
    const cutPoints = chooseCutPoints(sample, keyOrders(job, local).order.key, reduces);
    return { ...run, local: { ...local, conf: { ...conf, [CUT_POINTS_KEY]: cutPoints } } };
  }
}
