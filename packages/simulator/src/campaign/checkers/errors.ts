import { hasCode, messageOf, type ErrorCode } from '@howdah/contracts';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { Violation, type Watcher } from './violation.js';

/** The errors that a client may get during a fault. */
const OUTAGE_CODES: readonly ErrorCode[] = [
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

/** Matches the messages of a simulated disk that is full or failing. */
const DISK_FAULT = /is full\.|Input\/output error/;

/**
 * Checks that an injected fault can explain an error that a client got.
 * @throws {@link Violation}
 */
export function checkClientError(cluster: SimulatedCluster, error: unknown, who: string): void {
  if (error instanceof Violation) throw error;
  const hasHadFault = cluster.events.some(({ type }) => type === 'fault.injected');
  if (hasHadFault && hasCode(error, ...OUTAGE_CODES)) return;
  throw new Violation('errors', `No fault explains the error that ${who} got: ${messageOf(error)}`);
}

/** Checks that a daemon stops only after a disk fault, and that the NameNode loses no edits. */
export const watchDaemons: Watcher = (event) => {
  const hasStopped = event.type === 'daemon.failed' && !DISK_FAULT.test(event.reason);
  const hasLostEdits =
    event.type === 'namenode.safe-mode' && event.reason.includes('edits are missing');
  if (hasStopped || hasLostEdits) throw new Violation('errors', `${event.source}: ${event.reason}`);
};
