import { HowdahError, messageOf, type JobId, type RemoteLogins } from '@howdah/contracts';
import { ignore, withDeadline } from '@howdah/flow';
import type { Access } from '../access.js';
import type { JobStatus } from '../protocols.js';
import { admit } from './admission/admit.js';
import type { JobTrackerContext } from './context.js';
import { JobRun } from './job-run.js';
import type { JobInProgress } from './job/job-in-progress.js';
import { recoverJob, type RecoveredJob } from './recovery.js';
import { poolOf } from './shares.js';
import type { Incarnation } from './store/incarnation.js';

/** How long a stop waits for the history. It takes this long only if HDFS is down. */
const CLEANUP_WAIT_MS = 2000;

/** Does the I/O around the state machine: it accepts or resumes each job, and finishes it at its end. */
export class JobLifecycle {
  /** Resolves once it knows the state of every job that earlier incarnations left. */
  readonly recovered: Promise<Incarnation>;
  /** Starts recovery. HDFS need not be up yet. */
  start = (): void => undefined;

  private readonly submissions = new Map<JobId, Promise<void>>();
  private readonly accesses = new Set<Access>();
  /** Work in progress that {@link stop} waits for. */
  private readonly pending = new Set<Promise<unknown>>();
  /** Work that only removes old files or writes the history. A stop waits for it only briefly. */
  private readonly cleanups = new Set<Promise<unknown>>();
  private readonly stopping = new AbortController();
  /** The jobs that are not yet ready to finish. */
  private readonly running = new Set<JobInProgress>();
  private recording?: Promise<void>;

  constructor(private readonly context: JobTrackerContext) {
    this.recovered = new Promise<void>((start) => (this.start = start)).then(() => this.recover());
    this.track(this.recovered);
  }

  /** An id that no job has had. */
  async newJobId(): Promise<JobId> {
    const incarnation = await this.recovered;
    await this.record(incarnation);
    return incarnation.newJobId();
  }

  /** Accepts a job that `user` has staged. It runs on after this resolves. Safe to repeat. */
  async submit(id: JobId, user: string, logins?: RemoteLogins): Promise<void> {
    const incarnation = await this.recovered;
    if (!incarnation.mayHaveIssued(id))
      throw new HowdahError('INVALID_JOB', `The JobTracker never gave out the id ${id}.`);
    const { dispatcher, history } = this.context;
    if (!this.submissions.has(id) && !dispatcher.jobs.has(id) && !history.has(id)) {
      const submission = this.accept(id, user, incarnation, logins).finally(() =>
        this.submissions.delete(id),
      );
      this.submissions.set(id, submission);
      this.track(submission);
      return submission;
    }
    await this.submissions.get(id);
    if ((await this.status(id)).user === user) return;
    throw new HowdahError('ALREADY_EXISTS', `${id} has been submitted by another user.`);
  }

  /**
   * The status of a job, whether it runs or has ended.
   * @throws `NOT_FOUND`
   */
  async status(id: JobId): Promise<JobStatus> {
    const { dispatcher, history, retrier } = this.context;
    const status =
      dispatcher.jobs.get(id)?.status() ??
      (await retrier.retry('read the history', () => history.status(id)));
    if (status) return status;
    throw new HowdahError('NOT_FOUND', `There is no job ${id}. See \`howdah job -list all\`.`);
  }

  /** Stops. Its jobs are killed, with their output removed, or else left for the next incarnation. */
  async stop(killJobs: boolean): Promise<void> {
    const { retrier, system } = this.context;
    if (killJobs) {
      this.announceStop();
      retrier.stopRetrying();
      await this.waitForPending();
    }
    await this.waitForCleanups();
    this.announceStop();
    retrier.stop();
    system.close();
    for (const access of this.accesses) access.close();
    await this.waitForPending();
    await Promise.all(this.cleanups);
  }

  private async recover(): Promise<Incarnation> {
    const { system, history, retrier, clock } = this.context;
    const [{ incarnation, jobs }] = await retrier.retry('read the system folder', () =>
      Promise.all([system.scan(clock.now()), history.load()]),
    );
    if (jobs.length > 0) await this.record(incarnation);
    for (const id of jobs) {
      await recoverJob(this.context, id, incarnation.number)
        .then((recovered) => recovered && this.resume(recovered))
        .catch((error: unknown) => retrier.reportFailure(`recover ${id}`, error));
    }
    retrier.checkRunning();
    return incarnation;
  }

  /** An incarnation is recorded only once it has jobs, so an idle JobTracker writes nothing. */
  private record(incarnation: Incarnation): Promise<void> {
    const { system, retrier } = this.context;
    return (this.recording ??= retrier
      .retry('write to the system folder', () => incarnation.record(system.fileSystem))
      .catch((error: unknown) => {
        this.recording = undefined;
        throw error;
      }));
  }

  private async accept(
    id: JobId,
    user: string,
    incarnation: Incarnation,
    logins?: RemoteLogins,
  ): Promise<void> {
    const { dispatcher, retrier, report } = this.context;
    this.stopping.signal.throwIfAborted();
    const access = this.connect(user, logins);
    try {
      await this.record(incarnation);
      const { info, job } = await admit(
        this.context,
        access,
        { id, user, logins },
        incarnation.number,
      );
      const run = new JobRun(this.context, info, access);
      await run.accept();
      const { name, maps, reduces } = job.submission;
      report({ type: 'job.submitted', job: id, name, user, maps, reduces });
      job.pool = poolOf(this.context, job);
      dispatcher.add(job);
      this.track(this.runToEnd(job, run, access));
    } catch (error) {
      this.disconnect(access);
      retrier.checkRunning();
      report({ type: 'job.refused', job: id, user, reason: messageOf(error) });
      throw error;
    }
  }

  private async resume(recovered: RecoveredJob): Promise<void> {
    const { dispatcher, report } = this.context;
    const { id, user, logins } = recovered.info;
    const access = this.connect(user, logins);
    const run = new JobRun(this.context, recovered.info, access);
    if ('outcomeRecord' in recovered) {
      report({ type: 'job.resumed', job: id, reason: 'its end was decided before the restart' });
      return this.retire(await run.completeOutcome(recovered.outcomeRecord), run, access);
    }
    const { job } = recovered;
    job.pool = poolOf(this.context, job);
    dispatcher.add(job);
    if (!job.outcome) {
      report({
        type: 'job.resumed',
        job: id,
        reason: 'the JobTracker restarted, so its tasks start over',
      });
      await run
        .setUp()
        .catch((error: unknown) =>
          job.decide({ state: 'FAILED', reason: `it could not be resumed. ${messageOf(error)}` }),
        );
    }
    this.track(this.runToEnd(job, run, access));
  }

  private async runToEnd(job: JobInProgress, run: JobRun, access: Access): Promise<void> {
    const { dispatcher, retrier, clock } = this.context;
    dispatcher.start(job, clock.now());
    // Not `AbortSignal.any`: Node would keep a JobTracker that crashes in a simulation for ever.
    this.running.add(job);
    await job.changed.until(() => job.isReadyToFinish || this.stopping.signal.aborted);
    this.running.delete(job);
    retrier.checkRunning();
    if (!job.isReadyToFinish)
      job.decide({ state: 'KILLED', reason: 'the JobTracker was stopped.' });
    this.retire(await run.finish(job), run, access, job);
  }

  private announceStop(): void {
    this.stopping.abort(new HowdahError('NOT_READY', 'The JobTracker is stopping.'));
    for (const job of this.running) job.changed.notify();
  }

  private retire(status: JobStatus, run: JobRun, access: Access, job?: JobInProgress): void {
    const { dispatcher, history, clock, report } = this.context;
    const attempts = job?.log.records() ?? [];
    this.disconnect(access);
    history.remember(status, attempts);
    const reason = status.diagnostics ?? 'its tasks have finished, and its output is committed';
    report({ type: 'job.state', job: status.job, state: status.state, reason });
    if (job) dispatcher.retire(job, clock.now());
    job?.end(status);
    this.track(run.cleanUp(attempts), this.cleanups);
  }

  private connect(user: string, logins?: RemoteLogins): Access {
    const access = this.context.connect(user, {}, logins);
    this.accesses.add(access);
    return access;
  }

  private disconnect(access: Access): void {
    this.accesses.delete(access);
    access.close();
  }

  /** Makes {@link stop} wait for `work`. A failure is ignored here, and left to any other caller that awaits it. */
  private track(work: Promise<unknown>, set: Set<Promise<unknown>> = this.pending): void {
    const tracked = work.catch(() => undefined).finally(() => set.delete(tracked));
    set.add(tracked);
  }

  /** The attempts of a job that has just ended are only in memory, so no later JobTracker could write them. */
  private async waitForCleanups(): Promise<void> {
    const all = Promise.all(this.cleanups);
    await withDeadline(this.context.clock, CLEANUP_WAIT_MS, 'the history', all).catch(ignore);
  }

  private async waitForPending(): Promise<void> {
    while (this.pending.size > 0) await Promise.all(this.pending);
  }
}
