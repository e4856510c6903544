/*
 * The trash is a convention, not a part of the NameNode:
 *
 *   /user/ann/.Trash/Current/<the whole old path>    what was removed recently
 *   /user/ann/.Trash/260131093000/...                a checkpoint: Current, as it was at that time
 */
import {
  baseName,
  childPath,
  hasCode,
  HowdahError,
  messageOf,
  parentPath,
  type Clock,
  type FileSystem,
  type Reporter,
} from '@howdah/contracts';
import { exhaustMap, interval, type Observable } from 'rxjs';
import type { HdfsClient } from '../client/hdfs-client.js';
import type { HdfsStatus } from '../protocol/types.js';

const PRIVATE = { mode: 0o700 };
/** The emptier runs at least this often, so that restarts do not delay it for ever. */
const MAX_EMPTIER_INTERVAL_MS = 3_600_000;

/** The trash of the user whose home is `home`. */
export function trashRoot(home: string): string {
  return childPath(home, '.Trash');
}

/** What {@link moveToTrash} needs of a client, which may be another cluster's. */
export type TrashClient = Pick<HdfsClient, 'trashMinutes' | 'mkdirs' | 'rename'> &
  Pick<FileSystem, 'status'>;

/**
 * Moves a file or a tree to the trash in `home`, and returns where it now is. It returns nothing, and
 * the caller deletes the path, if the trash is off or the path is already in it.
 * @throws `NOT_FOUND`; `INVALID_ARGUMENT` for a directory that holds the trash.
 */
export async function moveToTrash(
  hdfs: TrashClient,
  home: string,
  path: string,
): Promise<string | undefined> {
  const root = trashRoot(home);
  if ((await hdfs.trashMinutes()) === 0) return undefined;
  if (`${path}/`.startsWith(`${root}/`)) return undefined;
  if (root.startsWith(childPath(path, ''))) {
    const problem = `${path} holds the trash, so it cannot go there. Use -skipTrash.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  await hdfs.status(path);

  // A name that is taken gets .1, .2 and so on, whether it is the path's own or a parent's.
  let directory = childPath(root, 'Current');
  for (const name of parentPath(path).split('/').filter(Boolean)) {
    directory = await firstFree(directory, name, (made) => hdfs.mkdirs(made, PRIVATE));
  }
  return firstFree(directory, baseName(path), async (to) => {
    await hdfs.mkdirs(directory, PRIVATE);
    await hdfs.rename(path, to);
  });
}

async function firstFree(
  directory: string,
  name: string,
  take: (path: string) => Promise<void>,
): Promise<string> {
  for (let clashes = 0; ; clashes++) {
    const path = childPath(directory, clashes === 0 ? name : `${name}.${clashes}`);
    try {
      await take(path);
      return path;
    } catch (error) {
      if (!hasCode(error, 'ALREADY_EXISTS')) throw error;
    }
  }
}

/**
 * What `fs -expunge` does: deletes the checkpoints that are older than the trash interval, and makes
 * a new one of `Current`. Returns the paths that it deleted.
 */
export async function expungeTrash(
  hdfs: HdfsClient,
  nowMs: number,
  home = hdfs.home,
): Promise<string[]> {
  const keepMs = (await hdfs.trashMinutes()) * 60_000;
  const root = trashRoot(home);
  const deleted: string[] = [];
  const entries = await listIfExists(hdfs, root);
  for (const { path } of entries) {
    const isExpired = nowMs - timeOf(baseName(path)) >= keepMs;
    if (isExpired && (await hdfs.delete(path, { recursive: true }))) deleted.push(path);
  }
  const current = childPath(root, 'Current');
  if (entries.some(({ path }) => path === current)) {
    await firstFree(root, checkpointName(nowMs), (to) => hdfs.rename(current, to));
  }
  return deleted;
}

/** The NameNode's emptier: expunges every user's trash, at intervals. */
export function emptyTrash(
  hdfs: HdfsClient,
  keepMs: number,
  clock: Clock,
  report: Reporter,
): Observable<void> {
  const reportFailure = (error: unknown): never[] => {
    report({ type: 'trash.failed', reason: messageOf(error) });
    return [];
  };
  return interval(Math.min(keepMs, MAX_EMPTIER_INTERVAL_MS), clock).pipe(
    exhaustMap(async () => {
      for (const home of await listIfExists(hdfs, '/user').catch(reportFailure)) {
        const deleted = await expungeTrash(hdfs, clock.now(), home.path).catch(reportFailure);
        for (const path of deleted) report({ type: 'trash.emptied', path });
      }
    }),
  );
}

function listIfExists(hdfs: HdfsClient, path: string): Promise<HdfsStatus[]> {
  return hdfs.list(path).catch((error: unknown) => {
    if (hasCode(error, 'NOT_FOUND')) return [];
    throw error;
  });
}

/** `yyMMddHHmmss` in UTC, rounded up so that nothing is deleted early. */
function checkpointName(nowMs: number): string {
  const time = new Date(Math.ceil(nowMs / 1000) * 1000);
  return time.toISOString().replace(/\D/g, '').slice(2, 14);
}

/** When a checkpoint was made. It is `NaN`, which never expires, for any other name. */
function timeOf(name: string): number {
  const parts = /^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\.\d+)?$/;
  return parts.test(name) ? Date.parse(name.replace(parts, '20$1-$2-$3T$4:$5:$6Z')) : NaN;
}
