import { jobOf } from '../../ids.js';
import { abandon, loseOutput } from '../job/endings.js';
import type { JobInProgress } from '../job/job-in-progress.js';
import type { Tracker } from '../trackers.js';

/** Writes off what a job had on a lost tracker: running attempts, and the output of finished maps. */
export function writeOff(job: JobInProgress, tracker: Tracker, why: string, nowMs: number): void {
  const reason = `Its TaskTracker was lost: ${why}.`;
  for (const attempt of tracker.attempts.values()) {
    if (jobOf(attempt.attempt) === job.id) abandon(job, attempt, reason, nowMs);
  }
  // With no reduces, maps have written to the job's file system and left nothing on the tracker.
  if (job.submission.reduces === 0) return;
  for (const { winner } of job.sets.map.succeeded) {
    if (winner?.tracker !== tracker || job.outcome) continue;
    loseOutput(job, winner, { state: 'KILLED', reason }, nowMs);
  }
}
