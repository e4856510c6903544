import { jobOf, messageOf, type Decision, type JobId, type Scheduler } from '@howdah/contracts';
import type { LaunchAction } from '../protocols.js';
import type { JobInProgress } from './job/job-in-progress.js';
import { TaskCandidates } from './task-candidates.js';
import { viewOf } from './scheduler-view.js';
import type { Tracker, Trackers } from './trackers.js';

type Decided<Action> = Extract<Decision, { action: Action }>;

/** Asks the scheduler, and carries out its decisions once it has checked them. */
export class Assignment {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly jobs: ReadonlyMap<JobId, JobInProgress>,
    private readonly trackers: Trackers,
  ) {}

  /** The attempts that `tracker` must start now. */
  assign(tracker: Tracker, nowMs: number): LaunchAction[] {
    const jobs = [...this.jobs.values()];
    const launches: LaunchAction[] = [];
    try {
      for (const decision of this.scheduler.assign(viewOf(jobs, this.trackers, tracker, nowMs))) {
        if (decision.action === 'preempt') this.preempt(decision);
        else launches.push(this.launch(decision, tracker, nowMs));
      }
    } catch (error) {
      // With a broken scheduler the jobs would wait for ever, and nobody would learn why.
      const reason = `the scheduler is at fault. ${messageOf(error)}`;
      for (const job of jobs) if (job.isRunnable) job.decide({ state: 'FAILED', reason });
    }
    return launches;
  }

  private launch(
    { task: id, reason }: Decided<'launch'>,
    tracker: Tracker,
    nowMs: number,
  ): LaunchAction {
    const job = this.jobs.get(jobOf(id));
    const task = job?.task(id);
    if (
      !job ||
      !task ||
      !new TaskCandidates(job, task.type, tracker, this.trackers).includes(task)
    ) {
      throw new Error(`It launched ${id}, which is not a candidate on ${tracker.host}.`);
    }
    const { user, logins, jobDir, needs, settings } = job.submission;
    const { slots, memoryMb } = needs[task.type];
    if (tracker.slots(task.type).free < slots) {
      throw new Error(
        `It launched ${id} on ${tracker.host}, which has no free ${task.type} slot for it.`,
      );
    }
    const why = task.running.size > 0 ? `${reason}; it is a speculative attempt` : String(reason);
    const { attempt } = job.launch(task, tracker, nowMs, why);
    const limits = { timeoutMs: settings.taskTimeoutMs, memoryMb };
    return { kind: 'LAUNCH_TASK', task: task.specOf(attempt), user, logins, jobDir, limits };
  }

  private preempt({ attempt: id, reason }: Decided<'preempt'>): void {
    const job = this.jobs.get(jobOf(id));
    const attempt = job?.runningAttempt(id);
    if (!job || !attempt) throw new Error(`It preempted ${id}, which is not running.`);
    job.markForKill(attempt, { state: 'KILLED', reason: `It was preempted: ${reason}` });
  }
}
