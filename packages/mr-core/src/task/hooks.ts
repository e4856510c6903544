import { asJobCodeError, type JobPart } from './job-code-errors.js';
import type { Emitter } from './emitter.js';
import type { Task } from './task.js';

/** Runs the job's setup or cleanup, if it has one. What a cleanup returns goes to `emitter`. */
export async function runHook(
  task: Task,
  part: JobPart & `${'setup' | 'cleanup'}${string}`,
  emitter?: Emitter,
): Promise<void> {
  try {
    const result: unknown = await task.job[part]?.(task.context);
    if (result !== undefined) await emitter?.emit(result);
  } catch (error) {
    throw asJobCodeError(task.local.bundle, error, part, `in ${task.spec.attempt}`);
  }
}
