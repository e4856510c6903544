import { hasCode, type ErrorCode } from '@howdah/contracts';

const DAEMON_UNAVAILABLE: readonly ErrorCode[] = [
  'CONNECTION_REFUSED',
  'CONNECTION_LOST',
  'DEADLINE_EXCEEDED',
  'NOT_READY',
  'SAFE_MODE',
];

/** DataNodes are dead or full. They may come back, or may not. */
const DATANODES_UNAVAILABLE: readonly ErrorCode[] = [
  'NO_DATANODES',
  'PIPELINE_FAILED',
  'BLOCK_UNAVAILABLE',
  'LEASE_EXPIRED',
];

/** Whether `error` says only that a daemon does not answer, or is not ready yet. */
export function isDaemonUnavailable(error: unknown): boolean {
  return hasCode(error, ...DAEMON_UNAVAILABLE);
}

/** Whether the state of the cluster caused `error`, so that the same request may succeed later. */
export function isClusterUnavailable(error: unknown): boolean {
  return hasCode(error, ...DAEMON_UNAVAILABLE, ...DATANODES_UNAVAILABLE);
}
