import type { JobInProgress } from '../job/job-in-progress.js';
import { abandonAttempt, loseMapOutput } from '../job/transitions.js';
import type { Tracker } from '../trackers.js';

/** Reruns what a job had on a lost tracker: running attempts, and maps whose output was on its disk. */
export function handleLostTracker(
  job: JobInProgress,
  tracker: Tracker,
  why: string,
  nowMs: number,
): void {
  const reason = `Its TaskTracker was lost: ${why}.`;
  for (const id of tracker.attempts()) {
    const attempt = job.runningAttempt(id);
    if (attempt) abandonAttempt(job, attempt, reason, nowMs);
  }
  // With no reduces, maps have written to the job's file system and left nothing on the tracker.
  if (job.submission.reduces === 0) return;
  for (const { winner } of job.sets.map.succeeded) {
    if (winner?.tracker !== tracker || job.outcome) continue;
    loseMapOutput(job, winner, { state: 'KILLED', reason }, nowMs);
  }
}
