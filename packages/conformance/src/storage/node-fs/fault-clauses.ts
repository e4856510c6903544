import { hasCode, type Storage } from '@howdah/contracts';
import { needsModule } from '../../clause.js';
import { expectBytes, expectThat, show } from '../../expect.js';
import { payload } from '../../payloads.js';
import { expectRange, setUp } from '../files.js';
import { openRemotely, startStorageProcess } from '../kills/remote-storage.js';
import { clause, hasLocation, openLocked, type StorageSubject } from '../subject.js';
import type { Fault } from './faults.js';

/** The first half is synced before the fault, and the second half is appended during it. */
const BYTES = payload(10);
const SYNCED_BYTES = 5;

const FULL_DISK: Fault = { calls: 'writes', error: 'ENOSPC' };
const BROKEN_DISK: Fault = { calls: 'syncs of files', error: 'EIO' };

/** What a storage does when the disk under it is full or broken. */
export const faultClauses = [
  clause({
    id: 'STORE-53',
    level: 'MUST',
    text: 'While the writes or the syncs that it makes through `node:fs` fail, an `append` and the `sync` after it do not both succeed. What was synced earlier stays.',
    reason: 'An error that is swallowed becomes an edit that was acknowledged and is lost.',
    needs: needsModule(hasLocation),
    isCostly: true,
    examples: [FULL_DISK, BROKEN_DISK],
    async check(subject, fault) {
      const process = await startWithFaults(subject);
      const { storage, location } = await process.writeDuring(fault);
      // It may refuse all calls from now on.
      const left = await storage.read('a', 0, 100).catch(() => BYTES);
      expectBytes('What is left', left, BYTES.subarray(0, Math.max(SYNCED_BYTES, left.length)));
      await process.kill();
      await expectRange(await openLocked(subject, location), 'a', BYTES, 0, SYNCED_BYTES);
    },
  }),
  clause({
    id: 'STORE-54',
    level: 'SHOULD',
    text: "The error is then `STORAGE_FULL` for the system's `ENOSPC` and `EDQUOT`, and `IO_ERROR` for `EIO`. A failed sync of a folder is reported too.",
    reason: 'Callers and users tell a full disk from a broken one by the code.',
    needs: needsModule(hasLocation),
    isCostly: true,
    async check(subject) {
      const process = await startWithFaults(subject);
      const overQuota: Fault = { calls: 'writes', error: 'EDQUOT' };
      const brokenFolder: Fault = { calls: 'syncs of folders', error: 'EIO' };
      for (const fault of [FULL_DISK, overQuota, BROKEN_DISK, brokenFolder]) {
        const { error } = await process.writeDuring(fault);
        const code = fault.error === 'EIO' ? 'IO_ERROR' : 'STORAGE_FULL';
        const problem = `When ${fault.calls} fail with ${fault.error}, the code should be ${code}, but is ${show(error?.code)}.`;
        expectThat(!error || hasCode(error, code), problem);
      }
    },
  }),
];

/** A storage after a fault. There is no `error` if the fault reached none of its calls. */
interface Written {
  readonly storage: Storage;
  readonly location: string;
  readonly error?: { code?: string };
}

/** A second process whose disk can fail. */
interface FaultyProcess {
  /** Appends and syncs in a new storage. */
  writeDuring(fault: Fault): Promise<Written>;
  kill(): Promise<void>;
}

async function startWithFaults({ trial, newLocation }: StorageSubject): Promise<FaultyProcess> {
  const second = await startStorageProcess(trial);
  const { remote } = second;

  async function writeDuring(fault: Fault): Promise<Written> {
    const location = newLocation();
    const storage: Storage = await openRemotely(remote.call, location);
    await storage.lock();
    await setUp(storage, 'a', BYTES.subarray(0, SYNCED_BYTES));
    // Only a new file needs a sync of its folder.
    const isNew = fault.calls === 'syncs of folders';
    const writer = await (isNew ? storage.create('b') : storage.append('a'));

    await remote.setFault(location, fault);
    const error = await writer
      .append(BYTES.subarray(SYNCED_BYTES))
      .then(() => writer.sync())
      .catch((cause: unknown) => cause as { code?: string });
    const isReached = (await remote.setFault(location)) > 0;
    const problem = `Its ${fault.calls} fail with ${fault.error}, but append and sync both succeed.`;
    expectThat(error || !isReached, problem);
    return { storage, location, error: error ?? undefined };
  }
  return { writeDuring, kill: () => second.kill() };
}
