import { messageOf, type Address } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import { systemClock } from '@howdah/system';
import type { DaemonFolder, DaemonState } from '../folder/daemon-folder.js';
import type { NodeClusterClient } from '../job-files.js';
import type { Role } from '../roles.js';

/** A master that does not answer is asked again, so each call has a short timeout. */
export const REPLY_TIMEOUT_MS = 2000;

/** A daemon, and its state when it was last checked. */
export interface CheckedDaemon extends DaemonState {
  readonly daemon: DaemonFolder;
}

/** Why a cluster is not ready yet. */
export interface NotReady {
  /** One or two sentences, for the user. */
  readonly reason: string;
  /** Whether every daemon has joined, and only safe mode is left. */
  readonly isSafeMode?: boolean;
}

/** The first daemon whose state is not yet `running`. */
export function findNotStarted(daemons: readonly CheckedDaemon[]): NotReady | undefined {
  const late = daemons.find(({ live }) => live?.state !== 'running');
  if (!late) return undefined;
  const problem = late.live?.state === 'joining' ? 'joined its master' : 'finished starting';
  return waitingFor(late.daemon, `has not ${problem}`);
}

/**
 * Finds a running worker that its master does not list, or safe mode. It asks the masters, because a
 * worker does not know that its master has been restarted since it joined.
 */
export async function findNotJoined(
  daemons: readonly CheckedDaemon[],
  { hdfs, jobs }: NodeClusterClient,
): Promise<NotReady | undefined> {
  const report = await hdfs.admin.report().catch(messageOf);
  if (typeof report === 'string') return { reason: report };
  const present = report.dataNodes.filter(({ absence }) => !absence);
  const dataNode = firstMissing(daemons, 'datanode', present);
  if (dataNode) return waitingFor(dataNode, 'has not reported to the NameNode');

  const asking = withDeadline(systemClock, REPLY_TIMEOUT_MS, 'the JobTracker', jobs.trackers());
  const trackers = await asking.catch(messageOf);
  if (typeof trackers === 'string') return { reason: trackers };
  const tracker = firstMissing(daemons, 'tasktracker', trackers);
  if (tracker) return waitingFor(tracker, 'has not joined the JobTracker');

  if (!report.safeMode.isOn) return undefined;
  return { reason: `The NameNode is in safe mode. ${report.safeMode.reason}`, isSafeMode: true };
}

function waitingFor({ name, logPath }: DaemonFolder, problem: string): NotReady {
  return { reason: `${name} ${problem}. Its log is ${logPath}.` };
}

function firstMissing(
  daemons: readonly CheckedDaemon[],
  role: Role,
  known: readonly { readonly address: Address }[],
): DaemonFolder | undefined {
  const addresses = new Set<Address | undefined>(known.map(({ address }) => address));
  return daemons.find(({ daemon, live }) => daemon.role === role && !addresses.has(live?.address))
    ?.daemon;
}
