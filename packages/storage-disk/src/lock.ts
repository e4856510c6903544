/*
 * Node has no `flock`, and a pid in a file proves little, since pids are reused. But the kernel
 * closes a dead process's sockets. So the holder listens on a socket in the folder `.lock`:
 *
 *   1. A process makes a folder of its own, `.lock-<id>`, and listens on the socket `<id>` in it.
 *   2. It renames that folder to `.lock`. This succeeds only where `.lock` is absent or empty, so
 *      of any number of processes, one succeeds.
 *   3. Any other connects to the socket in `.lock`. If that works, the holder is alive. If not, it
 *      removes the socket and goes back to 2. No id is used twice, so a process that is slow to
 *      remove a dead socket cannot remove a live one.
 *
 * Some file systems hold no sockets, such as WSL2's /mnt/c. The socket is then in /tmp, and an empty
 * file `<id>.outside` takes its place in the folder. The steps are the same.
 *
 * A socket isListening on its own machine only, so this does not guard a folder that machines share.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { createConnection, createServer, type Server } from 'node:net';
import { dirname, join } from 'node:path';
import { HowdahError } from '@howdah/contracts';
import { isErrno } from './errors.js';

/** A socket's whole path must fit in about 100 bytes. This leaves room for our part of it. */
const MAX_FOLDER_PATH_BYTES = 60;
const OUTSIDE = '.outside';

/**
 * Locks `folder` until this process ends, or calls the function that this resolves to.
 * @throws `STORAGE_LOCKED`
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const id = newId();
  const server = createServer((caller) => caller.destroy()).unref();
  await withShortPath(folder, id, async (shortPath) => {
    const [claim, lock] = [join(shortPath, `.lock-${id}`), join(shortPath, '.lock')];
    await mkdir(claim);
    try {
      await listen(server, join(claim, id)).catch(() => listenOutside(server, claim, id));
      // A caller that cannot be accepted has had its answer already.
      server.on('error', () => undefined);
      while (!(await tryRename(claim, lock))) await removeDeadHolder(lock, folder);
    } catch (error) {
      server.close();
      await rm(claim, { recursive: true, force: true });
      throw error;
    }
  });
  return async () => {
    server.close();
    for (const name of [id, id + OUTSIDE]) await rm(join(folder, '.lock', name), { force: true });
  };
}

/** The pid of the live process that has locked `folder`, if any. Asking does not take the lock. */
export async function lockHolder(folder: string): Promise<number | undefined> {
  const [name] = await readdir(join(folder, '.lock')).catch((error: unknown) =>
    isErrno(error, 'ENOENT') ? [] : Promise.reject(error),
  );
  if (name === undefined) return undefined;
  const isAlive = await withShortPath(folder, newId(), async (path) =>
    isListening(await socketOf(join(path, '.lock'), name)),
  );
  return isAlive ? parseInt(name) : undefined;
}

/** At most 16 characters, which begin with this process's pid. */
function newId(): string {
  return `${process.pid}-${randomBytes(4).toString('hex')}`;
}

async function listen(server: Server, path: string): Promise<void> {
  await once(server.listen(path), 'listening');
}

async function listenOutside(server: Server, claim: string, id: string): Promise<void> {
  await listen(server, await socketOf(claim, id + OUTSIDE));
  await writeFile(join(claim, id + OUTSIDE), '');
}

/** The path of the socket that the entry `name` of a lock stands for. */
async function socketOf(lock: string, name: string): Promise<string> {
  if (!name.endsWith(OUTSIDE)) return join(lock, name);
  // A copy of the folder has the same entry, but another inode, and so it is not locked.
  const { ino } = await stat(dirname(lock), { bigint: true });
  return `/tmp/howdah-lock-${ino}-${name}`;
}

async function tryRename(claim: string, lock: string): Promise<boolean> {
  try {
    await rename(claim, lock);
    return true;
  } catch (error) {
    if (isErrno(error, 'ENOTEMPTY', 'EEXIST')) return false;
    throw error;
  }
}

async function removeDeadHolder(lock: string, folder: string): Promise<void> {
  for (const name of await readdir(lock)) {
    const socket = await socketOf(lock, name);
    if (await isListening(socket)) {
      const problem = `Another daemon is using ${folder}. Stop it, or choose another folder.`;
      throw new HowdahError('STORAGE_LOCKED', problem);
    }
    for (const path of [socket, join(lock, name)]) await rm(path, { force: true });
  }
}

async function isListening(socketPath: string): Promise<boolean> {
  const socket = createConnection(socketPath);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    // A failure in this process says nothing about the holder.
    if (isErrno(error, 'EMFILE', 'ENFILE', 'EACCES')) throw error;
    // Any other failure, such as a full backlog, does not prove that the holder is dead.
    return !isErrno(error, 'ECONNREFUSED', 'ENOENT', 'ENOTSOCK');
  } finally {
    socket.destroy();
  }
}

async function withShortPath<T>(
  folder: string,
  id: string,
  work: (shortPath: string) => Promise<T>,
): Promise<T> {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_PATH_BYTES) return work(folder);
  // Not the user's temporary folder, whose own path may be long.
  const link = `/tmp/howdah-lock-${id}`;
  await symlink(folder, link);
  try {
    return await work(link);
  } finally {
    await rm(link, { force: true });
  }
}
