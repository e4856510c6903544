/**
 * Howdah's public API: all that a job imports, and all that a program needs to run one.
 *
 * @example
 * ```ts
 * import { runJob } from 'howdah';
 *
 * await runJob({ job: './wordcount.ts', input: 'books', output: 'counts' });
 * ```
 *
 * @packageDocumentation
 */
export type { JobRequest } from '@howdah/cluster';
export type * from '@howdah/contracts';
export { hasCode, HowdahError, isHowdahError } from '@howdah/contracts';
export type { HdfsClient } from '@howdah/hdfs-core';
export { exampleFile, type ExampleName } from '@howdah/jobs';
export type { AttemptFailure, JobInputPaths, JobResult, JobStatus } from '@howdah/mr-core';
export {
  JobFailure,
  testJob,
  type TestOptions,
  type TestRecords,
  type TestResult,
} from '@howdah/mr-core';
export * from '@howdah/mr-core/api';
export { localFileSystem } from '@howdah/runtime-node';
export { fifo } from '@howdah/scheduler-fifo';
export { disk } from '@howdah/storage-disk';
export { memory } from '@howdah/storage-memory';
export * from '@howdah/supervisor';
export { inproc } from '@howdah/transport-inproc';
export { tcp } from '@howdah/transport-tcp';
