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
export * from '@howdah/contracts';
export type { HdfsClient } from '@howdah/hdfs-core';
export { exampleFile, type ExampleName } from '@howdah/jobs';
export type { AttemptFailure, JobInputPaths, JobResult, JobStatus } from '@howdah/mr-core';
export {
  AttemptSpaces,
  JobFailure,
  memoryScratch,
  TaskRunner,
  testJob,
  type TestOptions,
  type TestRecords,
  type TestResult,
} from '@howdah/mr-core';
export * from '@howdah/job-api';
export {
  childProcessLauncher,
  DiskScratch,
  inProcessDiskLauncher,
  openAccess,
  TrackerFolder,
  type LauncherFactory,
  type LauncherOptions,
} from '@howdah/launcher-process';
export { localFileSystem } from '@howdah/fs-local';
export { nodeJobLoader } from '@howdah/loader';
export { systemClock } from '@howdah/system';
export { capacity, type CapacityOptions, type QueueOptions } from '@howdah/scheduler-capacity';
export { fair, type FairOptions, type PoolOptions } from '@howdah/scheduler-fair';
export { fifo, type FifoOptions } from '@howdah/scheduler-fifo';
export { disk } from '@howdah/storage-disk';
export { memory } from '@howdah/storage-memory';
export * from '@howdah/supervisor';
export { inproc } from '@howdah/transport-inproc';
export { tcp } from '@howdah/transport-tcp';
export {
  webHdfs,
  type WebHdfsClient,
  type WebHdfsClientOptions,
  type WebHdfsStatus,
} from '@howdah/webhdfs';
