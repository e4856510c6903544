import type {
  JobProfile,
  JobView,
  SchedulerView,
  Slots,
  TaskCounts,
  TaskType,
} from '@howdah/contracts';
import type { JobInProgress } from './job-in-progress.js';
import type { Tracker, Trackers } from './trackers.js';

/** What a scheduler may know of a job at submission. */
export function profileOf(job: JobInProgress): JobProfile {
  const { id, user, submittedMs, conf } = job.submission;
  const { queue, priority } = job.settings;
  return {
    id,
    user,
    queue,
    priority,
    submittedMs,
    conf,
    tasks: byType((type) => countsOf(job, type)),
  };
}

/** The cluster as a scheduler sees it: copies and lazy lists, through which nothing can change. */
export function viewOf(
  jobs: readonly JobInProgress[],
  trackers: Trackers,
  asking: Tracker,
  nowMs: number,
): SchedulerView {
  const { host, rack } = asking.profile;
  const clusterSlots = (type: TaskType): Slots => {
    const total = trackers.slots(type);
    return { total, free: jobs.reduce((free, job) => free - job.sets[type].running.size, total) };
  };
  return {
    nowMs,
    tracker: { host, rack, slots: byType((type) => asking.slots(type)) },
    trackerCount: trackers.size,
    clusterSlots: byType(clusterSlots),
    jobs: jobs.filter((job) => job.isRunnable).map((job) => jobViewOf(job, trackers, asking)),
  };
}

function jobViewOf(job: JobInProgress, trackers: Trackers, { profile }: Tracker): JobView {
  return {
    ...profileOf(job),
    *candidates(type) {
      if (job.runnable(type) === 0) return;
      for (const task of job.sets[type].pending.bestFor(profile)) {
        if (!task.mayRunOn(profile.host, trackers.hosts())) continue;
        yield { task: task.id, locality: task.localityTo(profile) };
      }
    },
    *runningAttempts(type) {
      for (const { attempt, host, startedMs, isDoomed } of job.sets[type].running) {
        if (!isDoomed) yield { attempt, host, startedMs };
      }
    },
  };
}

function countsOf(job: JobInProgress, type: TaskType): TaskCounts {
  const { tasks, winners, running } = job.sets[type];
  return {
    total: tasks.size,
    finished: winners.size,
    running: running.size,
    runnable: job.runnable(type),
    slotsEach: 1,
  };
}

function byType<T>(valueOf: (type: TaskType) => T): Record<TaskType, T> {
  return { map: valueOf('map'), reduce: valueOf('reduce') };
}
