import { readSettings, type TaskType } from '@howdah/contracts';
import type { JobLoader } from '@howdah/mr-core';
import { jobControlSettings } from '@howdah/mr-core/keys';
import { rejectIfStuck, type WaitOptions } from './unsettled.js';

/** Fails a job whose code waits for a promise that can never settle. */
export const jobWatcher: JobLoader['watcher'] = {
  loading(work, what, conf) {
    // Every task loads the job too, so loading may take as long as a task may be silent.
    const { ms } = readSettings({ ms: jobControlSettings.taskTimeoutMs }, conf);
    const remedy = 'If it needs longer, raise mapred.task.timeout.';
    const limit = ms > 0 ? ({ ms, code: 'TASK_FAILED', remedy } as const) : undefined;
    return rejectIfStuck(work, { what, code: 'INVALID_JOB', limit });
  },
  attempt: (work, type) => rejectIfStuck(work, waitingForAttempt(type)),
};

/** How an attempt is watched. The next attempt may succeed, so it does not fail the job. */
export function waitingForAttempt(type: TaskType): WaitOptions {
  const what = `The ${type} task would wait until mapred.task.timeout, since its setup, its ${type} or its cleanup`;
  // The first check is late, so that a short wait for input causes no garbage collection.
  return { what, code: 'TASK_FAILED', firstCheckMs: 5000 };
}
