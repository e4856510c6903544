import type {
  JobProfile,
  JobView,
  SchedulerView,
  Slots,
  TaskCounts,
  TaskType,
} from '@howdah/contracts';
import type { JobInProgress } from './job/job-in-progress.js';
import { byType } from './job/submission.js';
import { TaskCandidates } from './task-candidates.js';
import type { Tracker, Trackers } from './trackers.js';

/** What a scheduler may know of a job at submission. */
export function profileOf(job: JobInProgress): JobProfile {
  const { id, user, submittedMs, conf } = job.submission;
  const { priority, settings } = job;
  const tasks = byType((type) => countsOf(job, type));
  return { id, user, queue: settings.queue, priority, submittedMs, conf, tasks };
}

/** The cluster as a scheduler sees it: copies and lazy lists, through which nothing can change. */
export function viewOf(
  jobs: readonly JobInProgress[],
  trackers: Trackers,
  asking: Tracker,
  nowMs: number,
): SchedulerView {
  const { host, rack } = asking.profile;
  function clusterSlots(type: TaskType): Slots {
    let taken = 0;
    for (const { sets, submission } of jobs)
      taken += sets[type].running.size * submission.needs[type].slots;
    for (const tracker of trackers.blacklisted) {
      const { total, free } = tracker.slots(type);
      taken -= total - free;
    }
    return { total: trackers.slots(type), free: trackers.slots(type) - taken };
  }
  return {
    nowMs,
    tracker: { host, rack, slots: byType((type) => asking.slots(type)) },
    trackerCount: trackers.usable.length,
    clusterSlots: byType(clusterSlots),
    jobs: jobs.filter((job) => job.isRunnable).map((job) => jobViewOf(job, trackers, asking)),
  };
}

function jobViewOf(job: JobInProgress, trackers: Trackers, asking: Tracker): JobView {
  return {
    ...profileOf(job),
    *candidates(type) {
      for (const task of new TaskCandidates(job, type, asking, trackers).bestFirst()) {
        const locality = task.localityTo(asking.profile);
        const isSpeculative = task.running.size > 0;
        const isRetry = !isSpeculative && task.attemptCount > 0;
        yield { task: task.id, locality, isSpeculative, isRetry };
      }
    },
    *runningAttempts(type) {
      for (const { attempt, tracker, startedMs, markedOutcome } of job.sets[type].running) {
        if (!markedOutcome) yield { attempt, host: tracker.host, startedMs };
      }
    },
  };
}

function countsOf(job: JobInProgress, type: TaskType): TaskCounts {
  const { tasks, finished, running } = job.sets[type];
  return {
    total: tasks.size,
    finished,
    running: running.size,
    runnable: job.runnable(type),
    slotsEach: job.submission.needs[type].slots,
  };
}
