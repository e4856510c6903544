/**
 * MapReduce: the job API, the client, the JobTracker, the TaskTracker and the data path. It knows
 * HDFS only as a `FileSystem`.
 *
 * @example
 * ```ts
 * export default defineJob({
 *   *map(_offset, line) {
 *     for (const word of line.match(/\S+/g) ?? []) yield [word, 1];
 *   },
 *   *reduce(word, ones) {
 *     yield [word, [...ones].length];
 *   },
 * });
 * ```
 *
 * @packageDocumentation
 */
export type {
  AttemptRecord,
  JobList,
  JobListing,
  QueueInfo,
  QueueOperation,
  ShareReport,
  TrackerInfo,
  UnreadableJob,
} from './admin-protocol.js';
export { checkCacheVersion } from './cache-version.js';
export { findCacheFiles } from './client/cache-files.js';
export { JobFailure, type StagedJob, type WatchOptions } from './client/follow.js';
export {
  expandGlob,
  globMatcher,
  isGlob,
  isUnfinishedCopy,
  listInputFiles,
} from './client/input-files.js';
export { sampleKeys } from './client/input-sampler.js';
export { JobAdmin, type JobAdminOptions, type TaskLog } from './client/job-admin.js';
export {
  JobClient,
  type JobClientOptions,
  type JobResult,
  type JobSpec,
} from './client/job-client.js';
export { bindInputs, type JobInputPaths } from './client/named-inputs.js';
export { computeSplits, type InputPath } from './client/splits.js';
export { jobControlSettings, trackerExpiryMs, trackerSettings } from './control-settings.js';
export { counterGroups, Counters, counterTable } from './counters.js';
export { attemptId, isJobId, jobId, jobOf, taskId, taskOf } from './ids.js';
export { locateCache, readJobFile } from './job-files.js';
export { reducersOf, STAGE_KEY } from './job/chain.js';
export type { Job, PairCodecs } from './job/job.js';
export { API_MODULES, JobLoader, type Require } from './job/loader.js';
export { explainFailure, explainThrown } from './job/stack-trace.js';
export {
  JobCommitter,
  type CommittedAttempt,
  type OutputFile,
} from './jobtracker/job-committer.js';
export {
  startJobTracker,
  type JobTracker,
  type JobTrackerOptions,
} from './jobtracker/job-tracker.js';
export { longPoll } from './jobtracker/services/long-poll.js';
export { checkGivenKeys, checkJobKeys, type JobPlace } from './keys/check-job.js';
export {
  checkAfterStart,
  checkClusterKeys,
  checkInheritedKeys,
  checkKeys,
  clusterKeysOf,
  isDaemonKey,
} from './keys/check.js';
export { classSettings } from './keys/classes.js';
export { environmentSettings, taskVariables, type Variable } from './keys/environment.js';
export { HARMLESS_KEYS } from './keys/harmless.js';
export { CLIENT_KEYS, DAEMON_KEYS, perJobSettings, RULE_KEYS } from './keys/honoured.js';
export { keysOf, type KeyGroup, type ListedKey } from './keys/key-group.js';
export { keyLikelyMeant, lookUpKey, type KeyKind, type SortedKey } from './keys/lookup.js';
export {
  DEFAULT_FILE_SYSTEM_KEYS,
  isPathKey,
  joinPaths,
  pathSettings,
  splitPaths,
  withConfiguredPaths,
  type JobPaths,
} from './keys/paths.js';
export { refusal } from './keys/refusal.js';
export { REFUSED_DAEMON_KEYS, REFUSED_KEYS } from './keys/refused.js';
export { AttemptSpaces } from './launcher/attempt-spaces.js';
export {
  inProcessLauncher,
  type Furnishings,
  type InProcessOptions,
} from './launcher/in-process.js';
export { memoryScratch } from './launcher/memory-scratch.js';
export type { Scratch, ScratchReader, ScratchWriter } from './launcher/scratch.js';
export { LocalRunner, type AttemptSpace, type LocalRun } from './local/local-runner.js';
export { testJob, type TestOptions, type TestRecords, type TestResult } from './local/test-job.js';
export {
  fileSystemOf,
  formatPath,
  parsePath,
  statusIfExists,
  type Access,
  type Connect,
} from './paths.js';
export { describeGivingUp, isPermanent } from './permanent-failures.js';
export { JobSubmissionProtocol, type AttemptFailure, type JobStatus } from './protocols.js';
export { jobSettings, readJobSettings, type JobSettings } from './settings.js';
export { chooseCutPoints, CUT_POINTS_KEY } from './sort/total-order.js';
export { isStreaming, streamingSettings } from './streaming-settings.js';
export { keyOrders } from './task/key-rules.js';
export { showRecord } from './task/map-loop.js';
export { TaskRunner } from './task/task-runner.js';
export type { Attempt } from './task/task.js';
export { TaskTimeout } from './tasktracker/task-timeout.js';
export {
  startTaskTracker,
  type TaskTracker,
  type TaskTrackerOptions,
} from './tasktracker/task-tracker.js';
