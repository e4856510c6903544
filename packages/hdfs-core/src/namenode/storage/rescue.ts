/* What a NameNode can still do when its last name directory has failed. */
import { HowdahError, type Reporter, type Storage } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import type { Namespace } from '../namespace/namespace.js';
import type { NameDirectory } from './name-directory.js';
import { loadNamespace } from './name-files.js';
import { beginEpoch, directoriesOf, inspect, type Recovered } from './recover.js';

/** The namespace with every acknowledged edit, if one of `storages` can still give it. */
export async function loadAcknowledged(
  storages: readonly Storage[],
  { namespace, log }: Recovered,
): Promise<Namespace | undefined> {
  for (const storage of storages) {
    const stored = await loadNamespace(storage, log.syncedTxid, ignore).catch(ignore);
    if (stored?.id === namespace.id && stored.txid === log.syncedTxid) return stored;
  }
  return undefined;
}

/**
 * Saves the namespace in those of `storages` that work, and returns them.
 * @throws if none does.
 */
export async function rescue(
  storages: readonly Storage[],
  failed: Recovered,
  report: Reporter,
): Promise<Storage[]> {
  // Memory may hold edits that were refused, and those are left out if a directory can still be read.
  const stored = failed.log.hasLostEdits ? await loadAcknowledged(storages, failed) : undefined;
  const usable = await successes(
    directoriesOf(storages).map((directory) => checkReplaceable(directory, failed.namespace)),
  );
  const log = await beginEpoch(
    usable.map(({ directory }) => directory),
    Math.max(failed.log.epoch, ...usable.map(({ epoch }) => epoch)) + 1,
    stored ?? failed.namespace,
    report,
  );
  await log.close();
  return log.directories.map(({ storage }) => storage);
}

/**
 * The results of the `attempts` that succeed.
 * @throws the first failure, if none does.
 */
export async function successes<T>(attempts: readonly Promise<T>[]): Promise<T[]> {
  const settled = await Promise.allSettled(attempts);
  const results = settled.flatMap((result) =>
    result.status === 'fulfilled' ? [result.value] : [],
  );
  return results.length > 0 ? results : Promise.all(attempts);
}

/** The folder may now hold other data, of which it could be the only copy. */
async function checkReplaceable(
  directory: NameDirectory,
  { id, txid }: Namespace,
): Promise<{ directory: NameDirectory; epoch: number }> {
  const found = await inspect(directory);
  if (found && ((found.namespaceId ?? id) !== id || found.txid > txid)) {
    const problem = `${directory.label} holds another namespace than this NameNode's. Move it away.`;
    throw new HowdahError('INCOMPATIBLE_STORAGE', problem);
  }
  return { directory, epoch: found?.epoch ?? 0 };
}
