import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Configuration } from '@howdah/contracts';
import { LAB_JOB_PROGRAM } from '../package-files.js';

const DEADLINE_MS = 60_000;
const MAX_STDERR_LENGTH = 2048;

/** The job that `lab-job-process.ts` runs. */
export interface JobRunRequest {
  /** The absolute path of the job file. */
  readonly job: string;
  readonly reducers: number;
  readonly conf: Configuration;
}

/** The values of a job's counters, by group and then by name. */
export type Counters = Partial<Record<string, Partial<Record<string, bigint>>>>;

/** How one run of the job ended. */
export type JobRunResult =
  | { readonly status: 'succeeded'; readonly counters: Counters }
  | { readonly status: 'failed'; readonly problem: string; readonly details?: string };

/** Runs a student's job in a process of its own, from `in` to `out` inside `folder`. */
export async function runLabJob(
  request: JobRunRequest,
  folder: string,
  signal?: AbortSignal,
): Promise<JobRunResult> {
  signal?.throwIfAborted();
  const child = fork(LAB_JOB_PROGRAM, [JSON.stringify(request)], {
    cwd: folder,
    // A killed job cannot remove its temporary files, so they go where the caller will.
    env: { ...process.env, TMPDIR: folder },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // A counter is a bigint, which JSON cannot hold.
    serialization: 'advanced',
    signal,
    timeout: DEADLINE_MS,
    killSignal: 'SIGKILL',
  });
  let result: JobRunResult | undefined;
  let stderr = '';
  child.on('message', (message: JobRunResult) => (result = message));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  });
  await once(child, 'close').finally(() => signal?.throwIfAborted());

  if (result) return result;
  if (child.killed) {
    return { status: 'failed', problem: `The job had not ended after ${DEADLINE_MS / 1000} s.` };
  }
  const problem = 'The job ended its own process. It must not crash or call process.exit().';
  return { status: 'failed', problem, details: stderr.trim() || undefined };
}
