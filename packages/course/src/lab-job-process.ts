/* Runs the job lab's job once, from the folder `in` to the folder `out`, and reports the result. */
import { messageOf } from '@howdah/contracts';
import { counterTable } from '@howdah/mr-core';
import { runJob } from '@howdah/supervisor';
import type { JobRunRequest, JobRunResult } from './lab/job-run.js';

async function run(request: JobRunRequest): Promise<JobRunResult> {
  // With these adapters the tasks run in this process, so killing it ends a job that loops forever.
  const adapters = { transport: 'inproc', storage: 'memory' };
  const { counters } = await runJob({ ...request, ...adapters, input: 'in', output: 'out' });
  return { status: 'succeeded', counters: counterTable(counters) };
}

const result = await run(JSON.parse(process.argv[2]!) as JobRunRequest).catch(
  (error: unknown): JobRunResult => ({
    status: 'failed',
    problem: 'The job failed.',
    details: messageOf(error),
  }),
);
// A timer that the job has left must not keep this process alive.
process.send!(result, () => process.exit());
