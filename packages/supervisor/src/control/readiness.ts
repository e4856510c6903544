import { messageOf } from '@howdah/contracts';
import type { DataNodeReport, HdfsClient } from '@howdah/hdfs-core';
import type { DaemonFolder, Sighting } from '../folder/daemon-folder.js';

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
  hdfs: HdfsClient,
): Promise<Obstacle | undefined> {
  const report = await hdfs.admin.report().catch(messageOf);
  if (typeof report === 'string') return { reason: report };
  const trackers = seen.find(({ daemon }) => daemon.role === 'jobtracker')?.live?.trackers;
  for (const { daemon, live } of seen) {
    const isPresent = ({ address, absence }: DataNodeReport): boolean =>
      address === live?.address && !absence;
    if (daemon.role === 'datanode' && !report.dataNodes.some(isPresent)) {
      return waitingFor(daemon, 'has not reported to the NameNode');
    }
    if (daemon.role === 'tasktracker' && !trackers?.includes(daemon.host!)) {
      return waitingFor(daemon, 'has not joined the JobTracker');
    }
  }
  if (!report.safeMode.isOn) return undefined;
  return { reason: `The NameNode is in safe mode. ${report.safeMode.reason}`, isSafeMode: true };
}

function waitingFor({ name, logPath }: DaemonFolder, trouble: string): Obstacle {
  return { reason: `${name} ${trouble}. Its log is ${logPath}.` };
}
