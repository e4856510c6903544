/**
 * The parts for running staged jobs somewhere else, as a launcher or another engine does, and the
 * JobTracker's state machine, for driving a coordinator without a cluster.
 *
 * @module
 */
export { checkCacheVersion } from './cache-version.js';
export { readJobControl } from './control-settings.js';
export { Counters } from './counters.js';
export { locateCache, readJobFile } from './job-files.js';
export { API_MODULES } from './job/loader.js';
export { explainFailure } from './job/stack-trace.js';
export { Dispatcher } from './jobtracker/dispatcher.js';
export { JobInProgress } from './jobtracker/job/job-in-progress.js';
export type { AttemptInProgress, TaskInProgress } from './jobtracker/job/task-in-progress.js';
export {
  JobCommitter,
  type CommittedAttempt,
  type OutputFile,
} from './jobtracker/job-committer.js';
export { longPoll } from './jobtracker/services/long-poll.js';
export { fileSystemOf } from './access.js';
export { describeGivingUp, isPermanent } from './permanent-failures.js';
export {
  firstReport,
  hasEnded,
  JobSubmissionProtocol,
  type AttemptReport,
  type FetchFailureReport,
  type Heartbeat,
  type HeartbeatResponse,
  type TrackerProfile,
} from './protocols.js';
export { taskSpecSchema } from './reply-schemas.js';
export { copySegments } from './shuffle/shuffle.js';
export {
  checksumOfMapOutput,
  DATA_FILE,
  readMapOutput,
  writeIndex,
} from './sort/map-output-file.js';
export { TaskReporter } from './task/reporter.js';
export { describeSplit, showRecord } from './task/job-code-errors.js';
export { TaskTimeout } from './tasktracker/task-timeout.js';
