import { HowdahError, PRIORITIES, type JobId, type JobProfile } from '@howdah/contracts';
import type { Queue } from './options.js';
import { roundUp } from './rounding.js';

/** A number of jobs, and of the tasks in them. */
interface Size {
  jobs: number;
  tasks: number;
}

/**
 * Limits the jobs that one queue accepts, and the jobs that are active. Only active jobs get slots.
 */
export class Admission {
  private readonly queueLimit: Size;
  private readonly userLimit: Size;
  private active = new Set<JobId>();

  constructor(
    readonly queue: Queue,
    maximumSystemJobs: number,
  ) {
    const jobs = (maximumSystemJobs * queue.capacity) / 100;
    this.queueLimit = { jobs: roundUp(jobs), tasks: queue.maximumActiveTasks };
    this.userLimit = {
      jobs: roundUp((jobs * queue.minimumUserLimitPercent) / 100),
      tasks: Math.min(queue.maximumActiveTasksPerUser, queue.maximumActiveTasks),
    };
  }

  /**
   * The queue's active jobs, in order. An active job stays active, since its reduces may hold
   * slots.
   */
  activate<Job extends JobProfile>(all: readonly Job[]): Job[] {
    const rank = ({ priority }: Job): number =>
      this.queue.supportsPriority ? PRIORITIES.indexOf(priority) : 0;
    const jobs = this.inQueue(all).sort((a, b) => rank(a) - rank(b));
    const before = this.active;
    const ofQueue = { jobs: 0, tasks: 0 };
    const ofUsers = new Map<string, Size>();
    this.active = new Set();
    const wasActive = jobs.filter(({ id }) => before.has(id));
    const waiting = jobs.filter(({ id }) => !before.has(id));
    for (const job of [...wasActive, ...waiting]) {
      const ofUser = ofUsers.get(job.user) ?? { jobs: 0, tasks: 0 };
      ofUsers.set(job.user, ofUser);
      const isOver = (size: Size, limit: Size): boolean =>
        size.jobs >= limit.jobs || size.tasks + tasksIn(job) > limit.tasks;
      // Later jobs wait too, or small ones could make a large one wait for ever.
      if (isOver(ofUser, this.userLimit)) {
        ofUser.jobs = Infinity;
        continue;
      }
      if (isOver(ofQueue, this.queueLimit)) break;
      for (const size of [ofQueue, ofUser]) {
        size.jobs++;
        size.tasks += tasksIn(job);
      }
      this.active.add(job.id);
    }
    return jobs.filter(({ id }) => this.active.has(id));
  }

  /**
   * Refuses a job that could never be active, or for which the queue has no room.
   * @throws `INVALID_JOB`
   */
  check(job: JobProfile, others: readonly JobProfile[]): void {
    const { name, acceptJobsFactor } = this.queue;
    const queued = this.inQueue(others);
    const ofUser = queued.filter(({ user }) => user === job.user);
    const later = 'Submit it again when one has ended.';
    let problem: string | undefined;
    if (tasksIn(job) > this.userLimit.tasks) {
      problem = `The job has ${tasksIn(job)} tasks, and the queue ${name} allows a user ${this.userLimit.tasks}. Use larger splits, or another queue.`;
    } else if (queued.length >= this.queueLimit.jobs * acceptJobsFactor) {
      problem = `The queue ${name} has ${queued.length} jobs, which is its limit. ${later}`;
    } else if (ofUser.length >= this.userLimit.jobs * acceptJobsFactor) {
      problem = `${job.user} has ${ofUser.length} jobs in the queue ${name}, which is the limit. ${later}`;
    }
    if (problem) throw new HowdahError('INVALID_JOB', problem);
  }

  private inQueue<Job extends JobProfile>(jobs: readonly Job[]): Job[] {
    return jobs.filter(({ queue }) => queue === this.queue.name);
  }
}

function tasksIn({ tasks }: JobProfile): number {
  return tasks.map.total + tasks.reduce.total;
}
