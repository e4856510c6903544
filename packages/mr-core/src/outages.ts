import { hasCode, type ErrorCode } from '@howdah/contracts';

/** A daemon does not answer, or is not ready to. */
const AWAY: readonly ErrorCode[] = [
  'CONNECTION_REFUSED',
  'CONNECTION_LOST',
  'DEADLINE_EXCEEDED',
  'NOT_READY',
  'SAFE_MODE',
];

/** DataNodes are dead or full. They may come back, or may not. */
const SHORT_OF_NODES: readonly ErrorCode[] = [
  'NO_DATANODES',
  'PIPELINE_FAILED',
  'BLOCK_UNAVAILABLE',
  'LEASE_EXPIRED',
];

/** Whether `error` says only that a daemon is away for now. */
export function isAway(error: unknown): boolean {
  return hasCode(error, ...AWAY);
}

/** Whether `error` comes from the state of the cluster, and not from what was asked of it. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, ...AWAY, ...SHORT_OF_NODES);
}
