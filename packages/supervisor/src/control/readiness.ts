import { messageOf, type Address } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import { systemClock } from '@howdah/system';
import type { DaemonFolder, Sighting } from '../folder/daemon-folder.js';
import type { NodeClusterClient } from '../job-files.js';
import type { Role } from '../roles.js';

/** A master that does not answer is asked again, so no one question waits long. */
export const ANSWER_MS = 2000;

/** A daemon, and how it was found just now. */
export interface Seen extends Sighting {
  /** Which. */
  readonly daemon: DaemonFolder;
}

/** Why a cluster cannot take work yet. */
export interface Obstacle {
  /** In a sentence. */
  readonly reason: string;
  /** Whether every daemon is in, and only safe mode is left. */
  readonly isSafeMode?: boolean;
}

/** The first of `seen` that has not got as far as `running`. */
export function unstarted(seen: readonly Seen[]): Obstacle | undefined {
  const late = seen.find(({ live }) => live?.state !== 'running');
  if (!late) return undefined;
  const trouble = late.live?.state === 'joining' ? 'joined its master' : 'finished starting';
  return waitingFor(late.daemon, `has not ${trouble}`);
}

/**
 * What keeps running daemons from being a cluster. The masters have the last word: a worker that
 * joined one does not know that it has been restarted since.
 */
export async function unjoined(
  seen: readonly Seen[],
  { hdfs, jobs }: NodeClusterClient,
): Promise<Obstacle | undefined> {
  const report = await hdfs.admin.report().catch(messageOf);
  if (typeof report === 'string') return { reason: report };
  const present = report.dataNodes.filter(({ absence }) => !absence);
  const dataNode = firstMissing(seen, 'datanode', present);
  if (dataNode) return waitingFor(dataNode, 'has not reported to the NameNode');

  const asking = withDeadline(systemClock, ANSWER_MS, 'the JobTracker', jobs.trackers());
  const trackers = await asking.catch(messageOf);
  if (typeof trackers === 'string') return { reason: trackers };
  const tracker = firstMissing(seen, 'tasktracker', trackers);
  if (tracker) return waitingFor(tracker, 'has not joined the JobTracker');

  if (!report.safeMode.isOn) return undefined;
  return { reason: `The NameNode is in safe mode. ${report.safeMode.reason}`, isSafeMode: true };
}

function waitingFor({ name, logPath }: DaemonFolder, trouble: string): Obstacle {
  return { reason: `${name} ${trouble}. Its log is ${logPath}.` };
}

function firstMissing(
  seen: readonly Seen[],
  role: Role,
  known: readonly { readonly address: Address }[],
): DaemonFolder | undefined {
  const addresses = new Set<Address | undefined>(known.map(({ address }) => address));
  return seen.find(({ daemon, live }) => daemon.role === role && !addresses.has(live?.address))
    ?.daemon;
}
