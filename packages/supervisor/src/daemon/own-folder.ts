/* Locks a daemon's own subfolder, and notices when it is moved or removed. */
import { mkdir, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, HowdahError } from '@howdah/contracts';
import { lockFolder, lockHolder } from '@howdah/storage-disk';
import type { ClusterFolder } from '../folder/cluster-folder.js';
import type { DaemonFolder } from '../folder/daemon-folder.js';
import { movedOrRemoved, TOUCH_MS } from './recorder.js';

/**
 * Makes a daemon's folder if need be, and locks it until this process ends.
 * @throws `STORAGE_LOCKED`
 */
export async function claim(own: DaemonFolder): Promise<void> {
  await checkOtherMachine(own);
  await mkdir(own.path, { recursive: true, mode: 0o700 });
  await lockFolder(own.path).catch(async (error: unknown) => {
    if (!hasCode(error, 'STORAGE_LOCKED')) throw error;
    const pid = await lockHolder(own.path);
    const remedy = own.host ? 'Stop it, or name another node with --host.' : 'Stop it first.';
    const problem = `${own.name} is running already in ${own.path}, with pid ${pid}. ${remedy}`;
    throw new HowdahError('STORAGE_LOCKED', problem);
  });
}

/** A folder on a network disk may be in use from another machine, whose lock looks dead from here. */
async function checkOtherMachine(own: DaemonFolder): Promise<void> {
  const { pid, last } = await own.inspect();
  if (pid || !last?.machine || last.machine === hostname() || last.state === 'stopped') return;
  const beforeMs = await own.touchedMs();
  await sleep(3 * TOUCH_MS);
  if ((await own.touchedMs()) === beforeMs) return;
  const problem = `${own.name} is running already in ${own.path}, on the machine ${last.machine}.`;
  throw new HowdahError('STORAGE_LOCKED', `${problem} Use it from there, or stop it there.`);
}

/**
 * Claims a daemon's folder again after it has been removed. Returns false if that fails for now.
 * @throws `NOT_FOUND` if another daemon runs from it by now.
 */
export async function reclaim(own: DaemonFolder): Promise<boolean> {
  const { pid, live } = await own.inspect();
  if (pid === process.pid) return true;
  if (live?.state === 'running') throw movedOrRemoved(own.path);
  return claim(own).then(
    () => true,
    () => false,
  );
}

/** Returns a check that throws `NOT_FOUND` once the cluster is no longer in `folder`. */
export async function watchPlace(folder: ClusterFolder): Promise<() => Promise<void>> {
  // The inode alone is not enough: a new folder often gets that of one that was just removed.
  async function identify(): Promise<string> {
    const { ino } = await stat(folder.path, { bigint: true });
    return `${ino} ${(await folder.readSecret()).key.join()}`;
  }
  const first = await identify();
  return async () => {
    if ((await identify().catch(() => undefined)) !== first) throw movedOrRemoved(folder.path);
  };
}
