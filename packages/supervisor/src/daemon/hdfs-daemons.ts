import { HowdahError } from '@howdah/contracts';
import {
  startDataNode,
  startNameNode,
  startSecondaryNameNode,
  type SecondaryNameNodeOptions,
} from '@howdah/hdfs-core';
import { lookUp } from '../folder/masters.js';
import type { DaemonContext, StartedDaemon } from './context.js';

/** Starts a NameNode. It formats once in a cluster's life. */
export async function nameNode(context: DaemonContext): Promise<StartedDaemon> {
  const { folder, own, plan, secret, environment, settings, openStorage } = context;
  const storages = await Promise.all(own.directories(settings).map(openStorage));
  const checkpoint = folder.daemon({ role: 'secondarynamenode' }).directories(settings)[0]!;
  const importCheckpoint = context.importCheckpoint ? await openStorage(checkpoint) : undefined;
  const started = await startNameNode(environment, {
    secret,
    storages,
    importCheckpoint,
    beforeFormat() {
      if (plan.hasNamespace) throw namespaceLost(context, checkpoint);
    },
  });
  // A storage with no location keeps nothing, so each start on it is a first one.
  if (!plan.hasNamespace && storages[0]!.location !== undefined) {
    await folder.writePlan({ ...(await folder.readPlan()), hasNamespace: true });
  }
  return started;
}

/** A new namespace would know none of the blocks that the DataNodes hold. */
function namespaceLost({ folder, own, settings }: DaemonContext, checkpoint: string): HowdahError {
  return new HowdahError(
    'NOT_FOUND',
    `This cluster has been formatted, but there is no image in ${own.directories(settings).join(' or ')}. ` +
      'A new namespace would lose every file. Restore the directory, or recover from the checkpoint ' +
      `in ${checkpoint} with ${folder.command('namenode -importCheckpoint')}. ` +
      'To give the files up, start a cluster in a new folder.',
  );
}

/** Starts a SecondaryNameNode. */
export async function secondaryNameNode(context: DaemonContext): Promise<StartedDaemon> {
  return startSecondaryNameNode(context.environment, await followerOptions(context));
}

/** Starts a DataNode. */
export async function dataNode(context: DaemonContext): Promise<StartedDaemon> {
  const { environment, location, httpAddress } = context;
  return startDataNode(environment, { ...(await followerOptions(context)), location, httpAddress });
}

async function followerOptions(context: DaemonContext): Promise<SecondaryNameNodeOptions> {
  const { folder, own, secret, settings, openStorage } = context;
  const storage = await openStorage(own.directories(settings)[0]!);
  return { secret, storage, nameNode: lookUp(folder, 'namenode', settings) };
}
