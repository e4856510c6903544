import type { TaskType } from '@howdah/contracts';
import type { AttemptInProgress } from '../job/task-in-progress.js';
import type { JobInProgress } from '../job/job-in-progress.js';

/** How far behind the mean progress of its type an attempt must be. */
const GAP = 0.2;

/** Recomputes which of a job's tasks are so slow that they should get a speculative attempt. */
export function findStragglers(job: JobInProgress, type: TaskType, nowMs: number): void {
  if (!job.settings[`${type}Speculates`]) return;
  const set = job.sets[type];
  const mean = set.progress();
  // A reduce that waits for maps is not slow, so its time counts from the last of them.
  const waitedUntilMs = type === 'map' ? 0 : job.sets.map.isComplete ? job.lastMapMs : nowMs + 1;

  for (const attempt of set.running) {
    const { task, report } = attempt;
    const workedMs = nowMs - Math.max(attempt.startedMs, waitedUntilMs);
    const isSlow = workedMs >= job.settings.speculativeLagMs && mean - report.progress >= GAP;
    if (!isSlow || !maySpeculate(attempt)) set.stragglers.delete(task);
    else if (!set.stragglers.has(task)) {
      set.stragglers.add(task);
      const pace = `is at ${percent(report.progress)} after ${Math.round(workedMs / 1000)} s`;
      const reason = `${attempt.attempt} ${pace}, and the job's ${type}s are at ${percent(mean)}`;
      job.report({ type: 'task.straggling', task: task.id, reason });
    }
  }
}

function maySpeculate({ task, report, markedOutcome }: AttemptInProgress): boolean {
  const isOnlyAttempt = task.running.size === 1;
  return isOnlyAttempt && report.state === 'RUNNING' && !markedOutcome && !task.retries.skipping;
}

function percent(progress: number): string {
  return `${Math.round(100 * progress)}%`;
}
