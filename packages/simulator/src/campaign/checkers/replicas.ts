import { blockName, fsck, ReplicaMeta, replicaFiles, type FsckEntry } from '@howdah/hdfs-core';
import type { Disk } from '../../disk/disk.js';
import type { SimulatedCluster } from '../../scenario/simulated-cluster.js';
import { firstDifference, type PromisedFile } from './files.js';
import { Violation } from './violation.js';

/** One replica that the NameNode counts, and what it should hold if that is known. */
interface Counted {
  readonly block: FsckEntry['blocks'][number];
  readonly name: string;
  readonly expected?: Uint8Array;
}

/** Every file and folder, with the replicas that the NameNode counts. */
export async function survey({ hdfs }: SimulatedCluster): Promise<FsckEntry[]> {
  const entries: FsckEntry[] = [];
  await fsck(hdfs, '/', { openForWrite: true, onEntry: (entry) => void entries.push(entry) });
  return entries;
}

/**
 * Compares a {@link survey} with what is on the disks of `hosts`, and returns what is amiss.
 * A cluster that is healing may still put that right.
 */
export async function auditReplicas(
  cluster: SimulatedCluster,
  entries: readonly FsckEntry[],
  files: readonly PromisedFile[],
  hosts: readonly string[],
): Promise<Violation | undefined> {
  const counted = new Map(hosts.map((host) => [host, [] as Counted[]]));

  for (const { path, blocks, replication } of entries) {
    const bytes = files.find(({ places }) => places.includes(path))?.bytes;
    let offset = 0;
    for (const block of blocks) {
      const name = `${blockName(block)} of ${path}`;
      const expected = bytes?.subarray(offset, (offset += block.sizeBytes));
      const holders = block.replicas.filter(({ host }) => counted.has(host));
      const wanted = Math.min(replication, hosts.length);
      if (holders.length !== wanted) {
        return new Violation('replicas', `${name} has ${holders.length} of ${wanted} replicas.`);
      }
      for (const { host } of holders) counted.get(host)!.push({ block, name, expected });
    }
  }
  for (const [host, replicas] of counted) {
    const problem = await auditDisk(cluster.disksOf(host)[0]!, replicas);
    if (problem) return new Violation('replicas', `${host} ${problem}.`);
  }
  return undefined;
}

async function auditDisk(disk: Disk, replicas: readonly Counted[]): Promise<string | undefined> {
  const contents = new Map(disk.files().map((file) => [file, disk.contents(file)]));
  const snapshot = {
    list: async () => [...contents.keys()],
    size: async (file: string) => contents.get(file)!.length,
    read: async (file: string, at: number, length: number) =>
      contents.get(file)!.subarray(at, at + length),
  };
  for (const { block, name, expected } of replicas) {
    const { data, meta } = replicaFiles(block.id);
    const stored = contents.get(data)?.subarray(0, block.sizeBytes);
    if (!stored || !contents.has(meta)) return `lacks its replica of ${name}`;
    const { generation, sizeBytes } = await ReplicaMeta.load(snapshot, meta);
    if (generation < block.generation || Math.min(sizeBytes, stored.length) < block.sizeBytes) {
      return `has stamp ${generation} and ${sizeBytes} bytes, which count as ${name}`;
    }
    if (expected && firstDifference(stored, expected) !== undefined) {
      return `has wrong bytes, which count as ${name}`;
    }
    for (const file of [data, meta]) contents.delete(file);
  }
  const litter = [...contents.keys()].find((file) => file !== 'version');
  return litter && `keeps ${litter}, which nothing needs`;
}
