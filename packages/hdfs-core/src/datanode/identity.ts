import { hasCode, HowdahError, type Storage } from '@howdah/contracts';
import { damaged, jsonOf, readRecords, toJsonRecord, writeFile } from '../common/records.js';

const VERSION = 'version';
const UNFINISHED_VERSION = 'version.tmp';

/** Who a DataNode is. It is stored at the first contact with a NameNode, before any replica. */
export interface Identity {
  /** Its storage id, such as `DS-3f9a0c17b2e4d865`. */
  readonly id: string;
  /** The namespace that its replicas belong to. */
  readonly namespaceId: number;
}

/**
 * The identity in a storage that holds the files `names`; nothing if it is empty.
 * @throws `INCOMPATIBLE_STORAGE` if it holds something else; `CORRUPT_DATA`
 */
export async function readIdentity(
  storage: Storage,
  names: readonly string[],
): Promise<Identity | undefined> {
  if (names.includes(VERSION)) {
    for await (const record of readRecords(storage, VERSION)) return jsonOf<Identity>(record);
    throw damaged(storage, VERSION, 0);
  }
  const foreign = names.find((name) => name !== UNFINISHED_VERSION);
  if (foreign === undefined) return undefined;
  throw new HowdahError(
    'INCOMPATIBLE_STORAGE',
    `${storage.location ?? 'The storage'} holds ${foreign} but no DataNode's ${VERSION} file. ` +
      'Give the DataNode an empty folder.',
  );
}

/**
 * Checks that the identity file is still there. Without it, the DataNode would refuse this storage
 * at its next start, and the replicas that are written from now on would be lost.
 * @throws `INCOMPATIBLE_STORAGE`
 */
export async function checkIdentityIsStored(storage: Storage): Promise<void> {
  await storage.size(VERSION).catch((error: unknown) => {
    if (!hasCode(error, 'NOT_FOUND')) return;
    throw new HowdahError(
      'INCOMPATIBLE_STORAGE',
      `${storage.location ?? 'The storage'} has been moved, removed or emptied. Put it back, or ` +
        'leave it empty to be filled from the other DataNodes, and start this one again.',
    );
  });
}

/** Stores an identity, whole or not at all. */
export async function writeIdentity(storage: Storage, identity: Identity): Promise<void> {
  await writeFile(storage, UNFINISHED_VERSION, [toJsonRecord(identity)]);
  await storage.rename(UNFINISHED_VERSION, VERSION);
}
