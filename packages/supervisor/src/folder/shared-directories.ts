/*
 * A cluster may keep files outside its folder, by an absolute path, by `..` or through a link. A copy
 * of the folder then names the same directories, and must leave them to the original. A moved folder
 * names them too, and must keep them.
 *
 * So such a directory says which folder last used it, by path and by inode. The path finds an
 * original that was copied, and the inode finds one that was renamed.
 */
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, HowdahError, readSettings, type Configuration } from '@howdah/contracts';
import * as z from 'zod/mini';
import { daemonSettings } from '../settings.js';
import { ClusterFolder, PLAN, type Plan } from './cluster-folder.js';
import type { DaemonFolder } from './daemon-folder.js';
import { JsonFile } from './json-file.js';

const OWNER = '.owner.json';
const ownerSchema = z.object({ path: z.string(), inode: z.string() });
type Owner = z.infer<typeof ownerSchema>;

/**
 * Makes sure that no other cluster uses the directories of a daemon.
 * @throws `STORAGE_LOCKED`
 */
export async function checkNotShared(
  folder: ClusterFolder,
  daemon: DaemonFolder,
  conf: Configuration,
): Promise<void> {
  for (const directory of directoriesOf(daemon, conf)) {
    const other = await otherOwnerOf(directory, folder);
    // A TaskTracker keeps nothing, so clusters that are not copies may take turns with its directory.
    if (!other || (daemon.role === 'tasktracker' && !(await isCopy(folder, other)))) continue;
    throw new HowdahError(
      'STORAGE_LOCKED',
      `${daemon.name} cannot use ${directory}, since the cluster in ${other} still does, and would ` +
        `lose files. Copy that directory too, and name the copy with -D or by a link. If that ` +
        `cluster is no longer wanted, remove it.`,
    );
  }
}

/** Notes in each of a daemon's directories outside the cluster's folder that it is this cluster's. */
export async function markAsOwned(
  folder: ClusterFolder,
  daemon: DaemonFolder,
  { conf, storage }: Pick<Plan, 'conf' | 'storage'>,
): Promise<void> {
  const self = identify(folder.path);
  for (const directory of directoriesOf(daemon, conf)) {
    if (isInside(directory, self.path) || isSame(await readOwner(directory), self)) continue;
    // Another kind of storage may allow no file but its own.
    const [inside, beside] = ownerFiles(directory);
    // A disk that is full can be used again later, and is marked at that start.
    await (storage === 'disk' ? inside : beside).write(self).catch(() => undefined);
  }
}

/** The folder of the cluster that `path` belongs to, unless that is this one, or there is none. */
export async function otherOwnerOf(
  path: string,
  folder: ClusterFolder,
): Promise<string | undefined> {
  const [directory, self] = [realPathOf(path), identify(folder.path)];
  if (isInside(directory, self.path) || !existsSync(directory)) return undefined;
  const noted = await readOwner(directory);
  if (isSame(noted, self)) return undefined;

  // Release 0.1.3 left no note, and a renamed folder is most likely beside its old place.
  const places = noted ? [noted.path, self.path] : [self.path];
  const users: Owner[] = [];
  for (const place of new Set([
    ...places,
    ...ancestorsOf(directory),
    ...places.flatMap(siblingsOf),
  ])) {
    if (place === self.path || (await uses(place, directory))) users.push(identify(place));
  }
  const owner =
    users.find((user) => isInside(directory, user.path)) ??
    users.find((user) => user.inode === noted?.inode) ??
    users.find((user) => user.path === noted?.path) ??
    users.toSorted((a, b) => statSync(a.path).birthtimeMs - statSync(b.path).birthtimeMs)[0];
  return owner?.path === self.path ? undefined : owner?.path;
}

/** Whether `place` holds a cluster that is set to use `directory`. */
async function uses(place: string, directory: string): Promise<boolean> {
  if (!existsSync(join(place, PLAN))) return false;
  try {
    const folder = await ClusterFolder.open(place);
    const plan = await folder.readPlan();
    for (const daemon of [...folder.planned(plan), ...(await folder.found())]) {
      const confs = [plan.conf, (await daemon.readRecord())?.conf ?? plan.conf];
      if (confs.some((conf) => directoriesOf(daemon, conf).includes(directory))) return true;
    }
    return false;
  } catch (error) {
    // Another user's cluster is not read. It probably uses a directory that is that user's too.
    return hasCode(error, 'PERMISSION_DENIED') && statSync(place).uid === statSync(directory).uid;
  }
}

async function isCopy(folder: ClusterFolder, place: string): Promise<boolean> {
  const theirs = await ClusterFolder.open(place).then((other) => other.readSecret());
  return Buffer.compare(theirs.key, (await folder.readSecret()).key) === 0;
}

/** The real paths of all that a daemon changes. Its own folder may be a link too. */
function directoriesOf(daemon: DaemonFolder, conf: Configuration): string[] {
  return [daemon.path, ...daemon.directories(readSettings(daemonSettings, conf))].map(realPathOf);
}

function ownerFiles(directory: string): [inside: JsonFile<Owner>, beside: JsonFile<Owner>] {
  const at = (path: string): JsonFile<Owner> => new JsonFile(path, 'howdah-owner', ownerSchema);
  return [at(join(directory, OWNER)), at(directory + OWNER)];
}

async function readOwner(directory: string): Promise<Owner | undefined> {
  const notes = ownerFiles(directory).map((file) => file.read().catch(() => undefined));
  return (await Promise.all(notes)).find(Boolean);
}

function identify(place: string): Owner {
  return { path: realPathOf(place), inode: String(statSync(place, { bigint: true }).ino) };
}

function isSame(noted: Owner | undefined, self: Owner): boolean {
  return noted?.path === self.path && noted.inode === self.inode;
}

/** With every link followed, as far as the path exists. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return join(realPathOf(dirname(path)), basename(path));
}

function isInside(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}

function ancestorsOf(path: string): string[] {
  return path === '/' ? [] : [dirname(path), ...ancestorsOf(dirname(path))];
}

function siblingsOf(place: string): string[] {
  try {
    return readdirSync(dirname(place)).map((name) => join(dirname(place), name));
  } catch {
    // The parent folder is gone, or cannot be listed.
    return [];
  }
}
