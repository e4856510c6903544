/**
 * MapReduce's settings, and the checks that refuse a key which Howdah cannot honour.
 *
 * @module
 */
export { jobControlSettings, trackerExpiryMs, trackerSettings } from './control-settings.js';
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
export { perJobSettings } from './keys/honoured.js';
export { keysOf, type KeyGroup, type ListedKey } from './keys/key-group.js';
export { keyLikelyMeant, lookUpKey, type KeyInfo, type KeyKind } from './keys/lookup.js';
export {
  DEFAULT_FILE_SYSTEM_KEYS,
  joinPaths,
  pathSettings,
  splitPaths,
  withConfiguredPaths,
  type JobPaths,
} from './keys/paths.js';
export { refusal } from './keys/refusal.js';
export { REFUSED_DAEMON_KEYS, REFUSED_KEYS } from './keys/refused.js';
export { jobSettings, readJobSettings, type JobSettings } from './settings.js';
export { isStreaming, streamingSettings } from './streaming-settings.js';
