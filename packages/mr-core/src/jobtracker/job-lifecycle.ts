import { HowdahError, messageOf, type JobId, type RemoteLogins } from '@howdah/contracts';
import type { Access } from '../paths.js';
import type { JobStatus } from '../protocols.js';
import { admit } from './admission/admit.js';
import type { JobTrackerContext } from './context.js';
import { JobRun } from './job-run.js';
import type { JobInProgress } from './job/job-in-progress.js';
import { examine, type Leftover } from './recovery.js';
import type { Life } from './store/lives.js';

/** Sees jobs from their submission, or from a restart, to the history. */
export class JobLifecycle {
  /** Resolves once it knows what became of every job of earlier lives. */
  readonly recovered: Promise<Life>;
  /** Starts to recover. HDFS need not be up yet. */
  start!: () => void;

  private readonly submissions = new Map<JobId, Promise<void>>();
  private readonly accesses = new Set<Access>();
  private readonly chores = new Set<Promise<unknown>>();
  /** Chores that only keep HDFS in order. They are not worth finishing if it ends with the cluster. */
  private readonly tidying = new Set<Promise<unknown>>();
  private readonly stopping = new AbortController();
  private claiming?: Promise<void>;

  constructor(private readonly context: JobTrackerContext) {
    this.recovered = new Promise<void>((start) => (this.start = start)).then(() => this.recover());
    this.track(this.recovered);
  }

  /** An id that no job has had. */
  async newJobId(): Promise<JobId> {
    const life = await this.recovered;
    await this.claim(life);
    return life.newJobId();
  }

  /** Takes on a job that `user` has staged. It runs on after this resolves. Safe to repeat. */
  async submit(id: JobId, user: string, logins?: RemoteLogins): Promise<void> {
    const life = await this.recovered;
    if (!life.mayHaveIssued(id))
      throw new HowdahError('INVALID_JOB', `The JobTracker never gave out the id ${id}.`);
    const { dispatcher, history } = this.context;
    if (!this.submissions.has(id) && !dispatcher.jobs.has(id) && !history.has(id)) {
      const submission = this.accept(id, user, life, logins).finally(() =>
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
    const { dispatcher, history, patience } = this.context;
    const status =
      dispatcher.jobs.get(id)?.status() ??
      (await patience.insist('read the history', () => history.status(id)));
    if (status) return status;
    throw new HowdahError('NOT_FOUND', `There is no job ${id}. See \`howdah job -list all\`.`);
  }

  /** Stops. Its jobs are killed, with their output removed, or else left for the next life. */
  async stop(killJobs: boolean): Promise<void> {
    const { patience, system } = this.context;
    this.stopping.abort(new HowdahError('NOT_READY', 'The JobTracker is stopping.'));
    if (killJobs) {
      patience.hurry();
      await this.finishChores();
    }
    patience.halt();
    system.close();
    for (const access of this.accesses) access.close();
    await this.finishChores();
    await Promise.all(this.tidying);
  }

  private async recover(): Promise<Life> {
    const { system, history, patience, clock } = this.context;
    const [{ life, jobs }] = await patience.insist('read the system folder', () =>
      Promise.all([system.survey(clock.now()), history.load()]),
    );
    if (jobs.length > 0) await this.claim(life);
    for (const id of jobs) {
      await examine(this.context, id, life.number)
        .then((leftover) => leftover && this.resume(leftover))
        .catch((error: unknown) => patience.regret(`recover ${id}`, error));
    }
    patience.checkRunning();
    return life;
  }

  /** A life is recorded only once it has jobs, so an idle JobTracker writes nothing. */
  private claim(life: Life): Promise<void> {
    const { system, patience } = this.context;
    return (this.claiming ??= patience
      .insist('write to the system folder', () => life.claim(system.fileSystem))
      .catch((error: unknown) => {
        this.claiming = undefined;
        throw error;
      }));
  }

  private async accept(id: JobId, user: string, life: Life, logins?: RemoteLogins): Promise<void> {
    const { dispatcher, patience, report } = this.context;
    this.stopping.signal.throwIfAborted();
    const access = this.connect(user, logins);
    try {
      await this.claim(life);
      const { info, job } = await admit(this.context, access, {
        id,
        user,
        logins,
        life: life.number,
      });
      const run = new JobRun(this.context, info, access);
      await run.accept();
      const { name, maps, reduces } = job.submission;
      report({ type: 'job.submitted', job: id, name, user, maps, reduces });
      dispatcher.jobs.set(id, job);
      this.track(this.seeThrough(job, run, access));
    } catch (error) {
      this.hangUp(access);
      patience.checkRunning();
      report({ type: 'job.refused', job: id, user, reason: messageOf(error) });
      throw error;
    }
  }

  private async resume(leftover: Leftover): Promise<void> {
    const { dispatcher, report } = this.context;
    const { id, user, logins } = leftover.info;
    const access = this.connect(user, logins);
    const run = new JobRun(this.context, leftover.info, access);
    if ('conclusion' in leftover) {
      report({ type: 'job.resumed', job: id, reason: 'its end was decided before the restart' });
      return this.retire(await run.carryOut(leftover.conclusion), run, access);
    }
    const { job } = leftover;
    dispatcher.jobs.set(id, job);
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
    this.track(this.seeThrough(job, run, access));
  }

  private async seeThrough(job: JobInProgress, run: JobRun, access: Access): Promise<void> {
    const { dispatcher, patience } = this.context;
    if (!job.outcome) job.run('its output folder is ready');
    dispatcher.trackers.ringAll();
    // A signal for each job, since Node warns of a leak when one signal has over ten listeners.
    const stopping = AbortSignal.any([this.stopping.signal]);
    await job.changed.until(() => job.isQuiet, stopping).catch(() => undefined);
    patience.checkRunning();
    if (!job.isQuiet) job.decide({ state: 'KILLED', reason: 'the JobTracker was stopped.' });
    this.retire(await run.conclude(job), run, access, job);
  }

  private retire(status: JobStatus, run: JobRun, access: Access, job?: JobInProgress): void {
    const { dispatcher, history, clock, report } = this.context;
    const attempts = job?.log.records() ?? [];
    this.hangUp(access);
    history.remember(status, attempts);
    const reason = status.diagnostics ?? 'its tasks have finished, and its output is committed';
    report({ type: 'job.state', job: status.job, state: status.state, reason });
    if (job) dispatcher.retire(job, clock.now());
    job?.end(status);
    this.track(run.tidyUp(attempts), this.tidying);
  }

  private connect(user: string, logins?: RemoteLogins): Access {
    const access = this.context.connect(user, {}, logins);
    this.accesses.add(access);
    return access;
  }

  private hangUp(access: Access): void {
    this.accesses.delete(access);
    access.close();
  }

  /** Has {@link stop} wait for `work`. Its failure is for whoever else awaits it. */
  private track(work: Promise<unknown>, chores: Set<Promise<unknown>> = this.chores): void {
    const chore = work.catch(() => undefined).finally(() => chores.delete(chore));
    chores.add(chore);
  }

  private async finishChores(): Promise<void> {
    while (this.chores.size > 0) await Promise.all(this.chores);
  }
}
