/**
 * The ports of Howdah: what a transport, a storage, a scheduler, a file system and a task launcher
 * promise. An adapter needs this package and no other.
 *
 * @example
 * ```ts
 * import type { Scheduler } from '@howdah/contracts';
 *
 * // One map at a time, from whichever job has one to give.
 * export default (): Scheduler => ({
 *   assign({ tracker, jobs }) {
 *     if (tracker.slots.map.free === 0) return [];
 *     const [first] = jobs.flatMap((job) => [...job.candidates('map')]);
 *     return first ? [{ action: 'launch', task: first.task, reason: 'it was first' }] : [];
 *   },
 * });
 * ```
 *
 * @packageDocumentation
 */
export { checkBytes } from './bytes.js';
export {
  overlay,
  readSettings,
  settingTypes,
  type Configuration,
  type Setting,
  type SettingType,
  type SettingValues,
} from './configuration.js';
export type { Clock, Environment, Random } from './environment.js';
export { hasCode, HowdahError, isHowdahError, messageOf, type ErrorCode } from './errors.js';
export {
  reporter,
  type DaemonEvent,
  type EventBody,
  type EventSink,
  type HowdahEvent,
  type HttpEvent,
  type Reporter,
  type RpcEvent,
} from './events.js';
export {
  appendOnlyVersion,
  keepsBytes,
  parseAppendOnlyVersion,
  type BlockLocation,
  type ByteRange,
  type CreateOptions,
  type FileStatus,
  type FileSystem,
  type FileWriter,
  type QualifiedPath,
  type RemoteFileSystems,
  type RemoteLogin,
  type RemoteLogins,
} from './file-system.js';
export type {
  BlockEvent,
  BlockMention,
  CheckpointStep,
  DataNodeEvent,
  HdfsEvent,
  NameNodeEvent,
  NodeChoice,
  StreamEvent,
} from './hdfs-events.js';
export {
  attemptId,
  compareJobIds,
  isAttemptId,
  isJobId,
  jobId,
  jobOf,
  partName,
  randomName,
  taskId,
  taskOf,
} from './ids.js';
export { invariant, required } from './invariant.js';
export type {
  CacheEntry,
  FileSplit,
  JobBundle,
  LocalJob,
  MapCompletion,
  MapOutput,
  RecordRange,
  Skipping,
  TaskLauncher,
  TaskSpec,
  TaskStatus,
  Umbilical,
  WrittenFile,
} from './launcher.js';
export type { MapReduceEvent, MergeKind, TaskEvent } from './mapreduce-events.js';
export type { NodeLocation } from './node-location.js';
export {
  baseName,
  childOf,
  childPath,
  formatPath,
  isCanonicalPath,
  isUnfinishedCopy,
  parentPath,
  parsePath,
  resolvePath,
  statusIfExists,
  type WorkingDirectory,
} from './paths.js';
export type {
  AttemptView,
  Candidate,
  Decision,
  JobProfile,
  JobView,
  Locality,
  Scheduler,
  SchedulerFactory,
  SchedulerFile,
  SchedulerOptions,
  SchedulerSetting,
  SchedulerView,
  Share,
  Slots,
  TaskCounts,
  TrackerView,
} from './scheduler.js';
export type { Fault, FaultEvent, SimulatorEvent } from './simulator-events.js';
export {
  checkByteCounts,
  checkStorageName,
  STORAGE_NAME,
  type Storage,
  type StorageFactory,
  type StorageOptions,
  type StorageSpace,
  type StorageWriter,
} from './storage.js';
export {
  MAX_TASKS,
  PRIORITIES,
  type AttemptId,
  type AttemptState,
  type CounterValue,
  type JobId,
  type JobState,
  type Phase,
  type Priority,
  type TaskId,
  type TaskType,
} from './tasks.js';
export {
  MAX_FRAME_BYTES,
  type Address,
  type Connection,
  type Listener,
  type Transport,
  type TransportFactory,
  type TransportOptions,
} from './transport.js';
