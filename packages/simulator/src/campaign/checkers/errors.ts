import { hasCode, messageOf, type ErrorCode } from '@howdah/contracts';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { Violation, type Watcher } from './violation.js';

/** What a client may be told while things are broken. */
const OUTAGES: readonly ErrorCode[] = [
  'ALREADY_BEING_CREATED',
  'BLOCK_UNAVAILABLE',
  'CONNECTION_LOST',
  'CONNECTION_REFUSED',
  'CORRUPT_DATA',
  'IO_ERROR',
  'LEASE_EXPIRED',
  'NO_DATANODES',
  'NOT_READY',
  'PIPELINE_FAILED',
  'SAFE_MODE',
  'STORAGE_FULL',
];

/** How a simulated disk words its faults. */
const DISK_FAULT = /is full\.|Input\/output error/;

/**
 * Lets a client's error pass if a fault can explain it.
 * @throws {@link Violation}
 */
export function excuse(cluster: SimulatedCluster, error: unknown, who: string): void {
  if (error instanceof Violation) throw error;
  const isBroken = cluster.events.some(({ type }) => type === 'fault.injected');
  if (isBroken && hasCode(error, ...OUTAGES)) return;
  throw new Violation('errors', `No fault explains what ${who} was told: ${messageOf(error)}`);
}

/** A daemon stops only for its disk, and no DataNode is ever ahead of the NameNode's log. */
export const watchDaemons: Watcher = (event) => {
  const hasStopped = event.type === 'daemon.failed' && !DISK_FAULT.test(event.reason);
  const isBehind =
    event.type === 'namenode.safe-mode' && event.reason.includes('edits are missing');
  if (hasStopped || isBehind) throw new Violation('errors', `${event.source}: ${event.reason}`);
};
