import { existsSync } from 'node:fs';
import { HowdahError, type Storage } from '@howdah/contracts';
import { lockHolder } from '@howdah/storage-disk';
import { filter, map } from 'rxjs';
import { checkNotShared, markAsOwned } from '../folder/shared-directories.js';
import type { DaemonContext, StartedDaemon } from './context.js';

const CHECK_MS = 1000;

/** Starts a NameNode. It formats its directories only at the cluster's first start. */
export async function nameNode(context: DaemonContext): Promise<StartedDaemon> {
  const { folder, own, plan, wiring, environment, settings, openStorage } = context;
  const storages = await Promise.all(own.directories(settings).map(openStorage));
  const checkpoint = folder.daemon({ role: 'secondarynamenode' }).directory(settings);
  const importCheckpoint = context.importCheckpoint ? await openStorage(checkpoint) : undefined;
  const started = await wiring.startNameNode(environment, {
    storages,
    importCheckpoint,
    reopen: (failed) => reopen(failed, context),
    beforeFormat() {
      if (plan.hasNamespace) throw namespaceLost(context, checkpoint);
    },
  });
  // A storage with no location keeps nothing, so each start on it is a first one.
  if (!plan.hasNamespace && storages[0]?.location !== undefined) {
    await folder.writePlan({ ...(await folder.readPlan()), hasNamespace: true });
  }
  const problem$ = context.events$.pipe(
    filter(({ type }) => type === 'namenode.failed' || type === 'namenode.started'),
    map((event) => (event.type === 'namenode.failed' ? event.reason : undefined)),
  );
  const { address, saveIfOnlyCopy, stop } = started;
  return { address, problem$, beforeStop: saveIfOnlyCopy, stop };
}

/** Opens a name directory that has failed, and makes it again if it has been removed. */
async function reopen(failed: Storage, context: DaemonContext): Promise<Storage> {
  const { folder, own, plan, environment } = context;
  const { location } = failed;
  if (location === undefined) return failed;
  await context.checkPlace();
  // It is the same directory. On a full disk it could not be locked again.
  if ((await lockHolder(location).catch(() => undefined)) === process.pid) return failed;
  await checkNotShared(folder, own, environment.conf);
  await failed.close().catch(() => undefined);
  const storage = await context.openStorage(location);
  await markAsOwned(folder, own, { ...plan, conf: environment.conf });
  return storage;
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

/**
 * Starts a SecondaryNameNode. It exits if its directory is removed, since it could make no
 * checkpoint.
 */
export async function secondaryNameNode(context: DaemonContext): Promise<StartedDaemon> {
  const { own, wiring, environment, settings, openStorage } = context;
  const storage = await openStorage(own.directory(settings));
  const { stop } = await wiring.startSecondaryNameNode(environment, { storage });
  const { location } = storage;
  if (location === undefined || !existsSync(location)) return { stop };
  const problem = `${location} has been moved or removed. Start it again, and it makes a new checkpoint.`;
  let checking: NodeJS.Timeout;
  const failure = new Promise<Error>((resolve) => {
    checking = setInterval(() => {
      if (!existsSync(location)) resolve(new HowdahError('NOT_FOUND', problem));
    }, CHECK_MS);
  });
  return { failure, stop: () => stop().finally(() => clearInterval(checking)) };
}

/** Opens a DataNode's storage, and starts the DataNode on it. */
export async function dataNode(context: DaemonContext): Promise<StartedDaemon> {
  const { own, wiring, environment, settings, location, httpAddress, openStorage } = context;
  const storage = await openStorage(own.directory(settings));
  return wiring.startDataNode(environment, { storage, location, httpAddress });
}
