/* One file may have many names: through links, in another case, or as hdfs: and as webhdfs:. */
import { parentPath } from '@howdah/contracts';
import { HdfsClient } from '@howdah/hdfs-core';
import { asAnyHdfs } from './changes.js';
import { realPathOf } from './staging.js';
import { entryAt, type Entry, type Place, type Volume } from './volume.js';

const clusterIds = new WeakMap<Volume, Promise<string>>();

/** A string that is the same under every name of a file or a directory. */
export async function identityOf(entry: Entry): Promise<string> {
  return entry.inode ?? `${await clusterIdOf(entry)}${entry.path}`;
}

/** The identities of a place and of the directories that really hold it, the innermost first. */
export async function identitiesAround(place: Place): Promise<string[]> {
  const { volume } = place;
  const identities: string[] = [];
  for (let path = await realPathOf(place); ; path = parentPath(path)) {
    const identity =
      volume.scheme === 'file'
        ? (await entryAt({ volume, path }))?.inode
        : `${await clusterIdOf(place)}${path}`;
    if (identity) identities.push(identity);
    if (path === '/') return identities;
  }
}

function clusterIdOf(place: Place): Promise<string> {
  const id = clusterIds.get(place.volume) ?? askClusterId(place);
  clusterIds.set(place.volume, id);
  return id;
}

async function askClusterId(place: Place): Promise<string> {
  const hdfs = asAnyHdfs(place);
  if (hdfs instanceof HdfsClient) return (await hdfs.serverDefaults()).nameNodeId;
  // Another kind of server may lack the operation. It is then known only by its address.
  return (await hdfs.nameNodeId().catch(() => undefined)) ?? hdfs.authority;
}
