import { randomUUID } from 'node:crypto';
import { homeOf } from '@howdah/cluster';
import { childPath, hasCode, HowdahError, parentPath } from '@howdah/contracts';
import type { HdfsClient } from '@howdah/hdfs-core';

/**
 * Makes sure that a name can be a user's.
 * @throws `INVALID_ARGUMENT`
 */
export function checkUserName(user: string): void {
  if (/^[^\s/:,\p{Cc}]+$/u.test(user) && !/^\.\.?$/.test(user)) return;
  const rule =
    'It names a home folder and is used in ACLs, so it has no space, comma, colon or slash.';
  throw new HowdahError(
    'INVALID_ARGUMENT',
    `${JSON.stringify(user)} is not a user's name. ${rule}`,
  );
}

/**
 * Makes a home folder for `user`, unless there is one.
 * @param hdfs - A client of the cluster's owner, who alone may write in `/user`.
 */
export async function makeHome(hdfs: HdfsClient, user: string): Promise<void> {
  const { path } = homeOf(user);
  try {
    await hdfs.status(path);
    return;
  } catch (error) {
    if (!hasCode(error, 'NOT_FOUND')) throw error;
  }
  // Set the owner first and rename after, so that a home folder never exists with the wrong owner.
  const temporary = childPath(parentPath(path), `.${randomUUID()}`);
  try {
    await hdfs.mkdirs(temporary, { mode: 0o755 });
  } catch (error) {
    // The user can still read, and gets a home once HDFS accepts the change.
    if (hasCode(error, 'SAFE_MODE', 'NAME_QUOTA_EXCEEDED')) return;
    throw error;
  }
  try {
    await hdfs.setOwner(temporary, { owner: user });
    await hdfs.rename(temporary, path);
  } catch (error) {
    await hdfs.delete(temporary);
    if (!hasCode(error, 'ALREADY_EXISTS')) throw error;
  }
}

/**
 * Makes a folder, if need be, that only its owner can enter. `.staging` must be one, since what
 * passes between the jobs of a chain comes from input that may be private.
 */
export async function makePrivate(hdfs: HdfsClient, path: string): Promise<void> {
  await hdfs.mkdirs(path);
  if ((await hdfs.status(path)).mode !== 0o700) await hdfs.setPermission(path, 0o700);
}
