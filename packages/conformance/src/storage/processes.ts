import type { Storage } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { needsModule } from '../clause.js';
import { expectCode, expectOneSuccess, expectThat } from '../expect.js';
import { KIB, payload, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import type { RemoteCalls } from '../remote/second-process.js';
import { closeLimitMs } from './closing.js';
import { expectFile, expectNames, setUp } from './files.js';
import { openRemotely, startStorageProcess } from './kills/remote-storage.js';
import type { StorageRemote } from './remote.js';
import { clause, hasLocation, openLocked, type StorageSubject } from './subject.js';

/** Longer than the usual time limits of 1, 2 and 5 s. */
const IDLE_MS = 5500;
const POLL_MS = 50;

/** Sharing a location with other storages and other processes. */
export const processClauses = [
  clause({
    id: 'STORE-46',
    level: 'MUST',
    text: "A storage that is opened, is refused the lock and is closed leaves the holder's files as they are, synced or not.",
    reason: 'Starting a daemon twice by mistake must not harm the one that is running.',
    needs: hasLocation,
    async check(subject) {
      const location = subject.newLocation();
      const holder = await openLocked(subject, location);
      await expectUnharmed(subject, holder, location, () => subject.open({ location }));
    },
  }),
  clause({
    id: 'STORE-47',
    level: 'MUST',
    text: 'STORE-29 and STORE-46 hold between processes too, however long the holder is idle. Killing the holder releases the lock at once, and killing any other process does not.',
    reason:
      'Each daemon is a process. One that is started twice must be refused, and one that was killed must be able to start again.',
    needs: needsModule(hasLocation),
    isCostly: true,
    examples: [{ holder: 'is killed' }, { holder: 'is idle' }, { holder: 'is this process' }],
    async check(subject, { holder }) {
      const location = subject.newLocation();
      if (holder === 'is killed') return expectFreedByKills(subject, location);
      if (holder === 'is idle') {
        const other = await openInNewProcess(subject, location);
        await other.storage.lock();
        const open = (): Promise<Storage> =>
          wait(subject, IDLE_MS).then(() => subject.open({ location }));
        return expectUnharmed(subject, other.storage, location, open);
      }
      const own = await openLocked(subject, location);
      // With some of the system's locks, closing any copy of a file ends the whole process's lock.
      const neighbour = await subject.open({ location });
      await expectRefused('lock, in the same process,', neighbour);
      await neighbour.close();
      const other = await openInNewProcess(subject, location);
      await expectRefused('lock, in another process,', other.storage);
      await other.storage.close();
      await expectRefused('lock, again in that process,', await other.reopen());
      await other.kill();
      await expectRefused('lock, after that was killed,', await subject.open({ location }));
      await own.close();
    },
  }),
  clause({
    id: 'STORE-48',
    level: 'MUST',
    text: 'Within 5 s of `close`, nothing of the storage keeps its process alive.',
    reason:
      'A program that has run a job must end. A timer or a socket that is left prevents that.',
    needs: needsModule(),
    isCostly: true,
    async check(subject) {
      const { storage, remote } = await openInNewProcess(subject, subject.newLocation());
      await storage.lock();
      await setUp(storage, 'a', payload(5));
      await (await storage.append('a')).append(payload(5));
      await storage.close();
      const limitMs = closeLimitMs();
      for (let waitedMs = 0; ; waitedMs += POLL_MS) {
        const left = await remote.newResources();
        if (left.length === 0) return;
        const problem = `After close, the process should be able to end, but it still has: ${left.join(', ')}.`;
        expectThat(waitedMs < limitMs, problem);
        await wait(subject, POLL_MS);
      }
    },
  }),
];

/** Has a second storage try the lock while `holder` writes. `holder` is then closed. */
async function expectUnharmed(
  subject: StorageSubject,
  holder: Storage,
  location: string,
  openSecond: () => Promise<Storage>,
): Promise<void> {
  const chunks = upTo(3).map((index) => payload(5 * KIB, index));
  await setUp(holder, 'a', payload(5));
  const [log, unsynced] = [await holder.create('log'), await holder.create('image.tmp')];
  await log.append(chunks[0]!);
  await log.sync();
  await log.append(chunks[1]!);
  await unsynced.append(payload(7));

  const second = await openSecond();
  await expectRefused('lock, while another holds it,', second);
  await log.append(chunks[2]!);
  for (const writer of [log, unsynced]) await writer.close();
  await holder.rename('a', 'b');
  // It has seen an older state, which it must not write back.
  await second.close();

  const expectAll = async (storage: Storage): Promise<void> => {
    await expectNames(storage, ['b', 'image.tmp', 'log']);
    await expectFile(storage, 'b', payload(5));
    await expectFile(storage, 'image.tmp', payload(7));
    await expectFile(storage, 'log', ...chunks);
  };
  await expectAll(holder);
  const third = await subject.open({ location });
  await expectRefused('lock, after a refused storage closed,', third);
  await third.close();
  await holder.close();
  await expectAll(await openLocked(subject, location));
}

async function expectFreedByKills(subject: StorageSubject, location: string): Promise<void> {
  const first = await openInNewProcess(subject, location);
  await first.storage.lock();
  const early = await subject.open({ location });
  await expectRefused('lock, while another process holds it,', early);
  await first.kill();

  const second = await openInNewProcess(subject, location);
  await underClause('STORE-35', () => second.storage.lock());
  await expectRefused("lock, after another process took a dead holder's,", early);
  await second.kill();

  const storages = [early, await subject.open({ location }), await subject.open({ location })];
  const calls = storages.map((one) => one.lock());
  const isFree = (await Promise.allSettled(calls)).some(({ status }) => status === 'fulfilled');
  await underClause(isFree ? 'STORE-29' : 'STORE-35', () =>
    expectOneSuccess('locks after a kill', calls, 'STORAGE_LOCKED'),
  );
}

/** A second process, and the storage that it has opened. */
interface OtherProcess {
  readonly storage: Storage;
  readonly remote: RemoteCalls<StorageRemote>;
  reopen(): Promise<Storage>;
  kill(): Promise<void>;
}

async function openInNewProcess(
  { trial }: StorageSubject,
  location: string,
): Promise<OtherProcess> {
  const second = await startStorageProcess(trial);
  const { remote } = second;
  const reopen = (): Promise<Storage> => openRemotely(remote.call, location);
  return { storage: await reopen(), reopen, remote, kill: () => second.kill() };
}

async function expectRefused(what: string, storage: Storage): Promise<void> {
  await underClause('STORE-29', () => expectCode(what, () => storage.lock(), 'STORAGE_LOCKED'));
}

function wait({ trial }: StorageSubject, delayMs: number): Promise<void> {
  return sleep(trial.clock, delayMs);
}
