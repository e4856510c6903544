import type { AttemptId, JobId, TaskId, TaskType } from '@howdah/contracts';

/** The id of job number `sequence` of the JobTracker that started at `startedMs`. */
export function jobId(startedMs: number, sequence: number): JobId {
  const minute = new Date(startedMs).toISOString().replace(/\D/g, '').slice(0, 12);
  return `job_${minute}_${pad(sequence, 4)}`;
}

/** The id of one of a job's tasks. */
export function taskId(job: JobId, type: TaskType, partition: number): TaskId {
  return `${job.replace('job', 'task')}_${type[0]}_${pad(partition, 6)}`;
}

/** The id of a task's attempt number `sequence`, counted from 0. */
export function attemptId(task: TaskId, sequence: number): AttemptId {
  return `${task.replace('task', 'attempt')}_${sequence}`;
}

/** The job of a task or an attempt. */
export function jobOf(id: TaskId | AttemptId): JobId {
  return ['job', ...id.split('_').slice(1, 3)].join('_');
}

/** The task of an attempt. */
export function taskOf(attempt: AttemptId): TaskId {
  return ['task', ...attempt.split('_').slice(1, 5)].join('_');
}

/** The name of a task's output file, such as `part-r-00000`. */
export function partName(type: TaskType, partition: number): string {
  return `part-${type[0]}-${pad(partition, 5)}`;
}

function pad(number: number, width: number): string {
  return String(number).padStart(width, '0');
}
