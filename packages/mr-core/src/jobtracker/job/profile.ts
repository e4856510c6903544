import type { JobProfile, TaskCounts, TaskType } from '@howdah/contracts';
import type { JobInProgress } from './job-in-progress.js';
import { byType } from './submission.js';

/** A job as a scheduler sees it at submission, and when it is asked for its shares. */
export function profileOf(job: JobInProgress): JobProfile {
  const { id, user, submittedMs, conf } = job.submission;
  const { priority, settings } = job;
  const tasks = byType((type) => countsOf(job, type));
  return { id, user, queue: settings.queue, priority, submittedMs, conf, tasks };
}

function countsOf(job: JobInProgress, type: TaskType): TaskCounts {
  const set = job.sets[type];
  const isTooEarly = type === 'reduce' && !job.mayStartReduces;
  const waiting = set.tasks.size - set.finished - set.furthestAttempts().length;
  return {
    total: set.tasks.size,
    finished: set.finished,
    running: set.running.size,
    runnable: job.isRunnable && !isTooEarly ? waiting : 0,
    slotsEach: job.submission.needs[type].slots,
  };
}
