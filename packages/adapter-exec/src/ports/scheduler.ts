import {
  HowdahError,
  messageOf,
  type Candidate,
  type JobProfile,
  type JobView,
  type Scheduler,
  type SchedulerOptions,
  type TaskType,
  type TrackerView,
} from '@howdah/contracts';
import type { Program } from '../process/program-process.js';
import { Session } from '../session.js';
import { schedulerWire as wire, type ListedJob } from '../wire/scheduler.js';
import { RestartsByJob } from './restarts.js';

/**
 * A scheduler that asks a program. After a failure, the program is started anew for the next job.
 * The factory passes on any options of its own, which must be plain data.
 */
export function execScheduler(program: Program): (options?: SchedulerOptions) => Scheduler {
  return ({ conf, random, log, files: _files, ...options } = {}) => {
    const start = { ...wire.start, port: 'scheduler', options } as const;
    const session = new Session(program, start, { conf, random, log });
    const restarts = new RestartsByJob(session);
    const { capabilities = [], queues } = session.declared;
    let lastMs = 0;

    const assign: Scheduler['assign'] = ({ nowMs, tracker, trackerCount, clusterSlots, jobs }) => {
      lastMs = nowMs;
      if (session.failure && jobs.length === 0) return [];
      const listed = jobs.map((job) => withLists(job, tracker));
      const message = { type: 'assign', nowMs, tracker, trackerCount, clusterSlots, jobs: listed };
      const ids = jobs.map(({ id }) => id);
      try {
        return restarts.call(ids, () => session.ask(message, wire.assign));
      } catch (error) {
        // With no job to fail, nothing else would show it.
        if (jobs.length === 0) log?.(messageOf(error));
        throw error;
      }
    };

    const checkJobSubmission: Scheduler['checkJobSubmission'] = (job, others) => {
      const nowMs = Math.max(lastMs, job.submittedMs);
      const message = {
        type: 'check-job',
        nowMs,
        job: profileOf(job),
        others: others.map(profileOf),
      };
      const { refusal } = restarts.call([job.id], () => session.ask(message, wire['check-job']));
      if (refusal !== undefined) throw new HowdahError('INVALID_JOB', refusal);
    };

    const poolOf: Scheduler['poolOf'] = (job) => {
      const nowMs = Math.max(lastMs, job.submittedMs);
      return session.ask({ type: 'pool-of', nowMs, job: profileOf(job) }, wire['pool-of'], 0).pool;
    };

    const shares: Scheduler['shares'] = (jobs, clusterSlots) => {
      if (session.failure) return [];
      const message = { type: 'shares', nowMs: lastMs, jobs: jobs.map(profileOf), clusterSlots };
      const byId = new Map(jobs.map((job) => [job.id, job]));
      // No seed is drawn, since a look at a web page must not change the seeds of later decisions.
      return session
        .ask(message, wire.shares, 0)
        .map((share) => ({ ...share, jobs: share.jobs.flatMap((id) => byId.get(id) ?? []) }));
    };

    return {
      assign,
      ...(capabilities.includes('check-job') && { checkJobSubmission }),
      ...(capabilities.includes('pool-of') && { poolOf }),
      ...(capabilities.includes('shares') && { shares }),
      queues,
      close: () => session.close(),
    };
  };
}

function profileOf({
  id,
  user,
  queue,
  priority,
  submittedMs,
  conf,
  tasks,
}: JobProfile): JobProfile {
  return { id, user, queue, priority, submittedMs, conf, tasks };
}

/** A job with as many candidates as could start now, so that a line does not grow with the job. */
function withLists(job: JobView, { slots }: TrackerView): ListedJob {
  const best = (type: TaskType): Candidate[] => {
    const taken: Candidate[] = [];
    // Even a full tracker is shown one, so that a scheduler can see what the job is waiting for.
    for (const candidate of job.candidates(type))
      if (taken.push(candidate) >= slots[type].free) break;
    return taken;
  };
  return {
    ...profileOf(job),
    candidates: { map: best('map'), reduce: best('reduce') },
    runningAttempts: {
      map: [...job.runningAttempts('map')],
      reduce: [...job.runningAttempts('reduce')],
    },
  };
}
