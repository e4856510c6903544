import type { Requirement } from '../clause.js';

/** The guarantees of HDFS as a whole, by topic. Tests cite these ids in their titles. */
export const hdfsRequirements: Readonly<Record<string, readonly Requirement[]>> = {
  'Acknowledged means durable': [
    {
      id: 'HDFS-1',
      level: 'MUST',
      text: 'A change to the namespace is on disk before its call returns, and a restart keeps it with every attribute.',
      reason: 'A client that was told that its call succeeded will not try again.',
    },
    {
      id: 'HDFS-2',
      level: 'MUST',
      text: 'No reader and no DataNode learns of an edit that is not yet on disk.',
      reason:
        'If the NameNode then crashed, they would have acted on an edit that no longer exists.',
    },
    {
      id: 'HDFS-3',
      level: 'MUST',
      text: 'An edit that could not be written to any disk is refused, and does not appear after a restart.',
      reason:
        'A reported failure that later takes effect is as bad as a reported success that is lost.',
    },
    {
      id: 'HDFS-4',
      level: 'MUST',
      text: 'A call takes effect once, however often it is sent, even across a restart of the NameNode.',
      reason: 'A lost response must not turn a rename that worked into `NOT_FOUND`.',
    },
    {
      id: 'HDFS-5',
      level: 'MUST',
      text: 'Once `sync` or `close` has resolved, readers see those bytes, and they survive a crash of every host.',
      reason: 'Logs and job output depend on this.',
    },
    {
      id: 'HDFS-6',
      level: 'MUST',
      text: 'Under any combination of crashes, partitions, failing disks and damage that leaves one replica intact, nothing acknowledged is lost. When the faults end, every block gets all its replicas back.',
      reason: 'Recovery paths interact in ways that no single test covers.',
    },
  ],
  Writing: [
    {
      id: 'HDFS-7',
      level: 'MUST',
      text: 'A file is divided into blocks of its block size. Each block is stored on as many different DataNodes as its replication asks for, or on all of them if there are fewer.',
      reason: 'Two replicas on one node are lost together.',
    },
    {
      id: 'HDFS-8',
      level: 'SHOULD',
      text: "The first replica goes on the writer's node, and the next two together in one other rack.",
      reason: 'The block then survives the loss of a rack, and is sent between racks only once.',
    },
    {
      id: 'HDFS-9',
      level: 'MUST',
      text: 'A writer waits for the slowest disk of its pipeline, and a DataNode waits for a slow reader.',
      reason: 'Otherwise a large file would fill the memory of a client or a DataNode.',
    },
    {
      id: 'HDFS-10',
      level: 'MUST',
      text: 'A write continues when a DataNode of its pipeline fails. If no DataNode is left, the write fails, and the synced bytes remain.',
      reason: 'In a large cluster some node is always failing.',
    },
    {
      id: 'HDFS-11',
      level: 'MUST',
      text: 'A replica that missed a write is never served or counted, and is removed.',
      reason: 'It has the right name and the wrong bytes.',
    },
    {
      id: 'HDFS-12',
      level: 'MUST',
      text: '`append` continues a file from any offset, and `concat` joins files in one step. An atomic append adds all its bytes or none, and its file can be opened again once its writer has died.',
      reason: 'Neither may break the checksums of the bytes that are already in the file.',
    },
    {
      id: 'HDFS-13',
      level: 'MUST',
      text: "A file has one writer. Another writer may take the file only after the lease's soft limit, and then the first cannot add anything.",
      reason: 'A writer that seems dead may only be slow.',
    },
    {
      id: 'HDFS-14',
      level: 'MUST',
      text: "A file whose writer has died is closed at the lease's hard limit, with every synced byte, unless it is the hidden temporary file of an upload. A writer that only pauses keeps its file.",
      reason: 'Otherwise the file would stay open forever.',
    },
  ],
  Reading: [
    {
      id: 'HDFS-15',
      level: 'MUST',
      text: 'A read gives the bytes that were written, or an error that names the block. It succeeds as long as each chunk is correct on some replica.',
      reason: 'Disks damage data without reporting an error.',
    },
    {
      id: 'HDFS-16',
      level: 'MUST',
      text: 'A read continues in the file that it opened, even if another file gets that name.',
      reason: 'Otherwise the reader would get a mix of two files.',
    },
    {
      id: 'HDFS-17',
      level: 'SHOULD',
      text: 'A reader uses the nearest replica: first one on its own node, then one in its rack.',
      reason: 'That is why it helps to run a map on the node that holds its data.',
    },
  ],
  'Keeping replicas': [
    {
      id: 'HDFS-18',
      level: 'MUST',
      text: 'A replica that is damaged or lost, or whose node has died, is replaced automatically.',
      reason: 'Three replicas help only if there are three again before the next failure.',
    },
    {
      id: 'HDFS-19',
      level: 'SHOULD',
      text: 'The blocks with the fewest replicas are copied first.',
      reason: 'They are the most likely to be lost.',
    },
    {
      id: 'HDFS-20',
      level: 'MUST',
      text: 'An excess replica is deleted only while the other replicas are on nodes that are known to be up, and never if the block would lose its second rack.',
      reason: 'Cleaning up must never lose data.',
    },
    {
      id: 'HDFS-21',
      level: 'MUST',
      text: 'The replicas of a deleted file are removed from every DataNode, even from one that was down at the time.',
      reason: 'Otherwise the disks fill with blocks that belong to no file.',
    },
    {
      id: 'HDFS-22',
      level: 'SHOULD',
      text: 'Neither a restart of every daemon nor a jump of the clock causes any copy or deletion.',
      reason:
        'When a laptop wakes from sleep, the NameNode must not decide that every DataNode is dead.',
    },
    {
      id: 'HDFS-23',
      level: 'MUST',
      text: 'A node counts as decommissioned only when each of its blocks is fully replicated on other nodes.',
      reason: 'That state tells the administrator that the node may be switched off.',
    },
    {
      id: 'HDFS-24',
      level: 'MUST',
      text: 'The balancer changes no byte, and never reduces the number of racks that hold a block.',
      reason: 'Safe data is more important than evenly used disks.',
    },
    {
      id: 'HDFS-25',
      level: 'MUST',
      text: '`fsck` reports correct counts, and a repair changes only damaged files.',
      reason: 'An administrator relies on it after a failure.',
    },
  ],
  "The NameNode's recovery": [
    {
      id: 'HDFS-26',
      level: 'MUST',
      text: 'At start-up, an incomplete last record of the edit log is dropped. Any other damage stops the NameNode, with a message that says where the damage is.',
      reason: 'Continuing after a gap would build a namespace that never existed.',
    },
    {
      id: 'HDFS-27',
      level: 'MUST',
      text: 'The NameNode keeps working as long as one of its name directories does, and loads only from a directory that is up to date.',
      reason: 'The namespace is the only record of which blocks belong to which file.',
    },
    {
      id: 'HDFS-28',
      level: 'MUST',
      text: 'Existing data is never formatted, and a NameNode that is new or out of date never tells a DataNode to delete anything.',
      reason: 'To such a NameNode, valid blocks look as if they belong to no file.',
    },
    {
      id: 'HDFS-29',
      level: 'MUST',
      text: 'After start-up, safe mode refuses changes until nearly every block has been reported.',
      reason: 'A block that has not been reported yet is not lost.',
    },
    {
      id: 'HDFS-30',
      level: 'MUST',
      text: 'A crash at any step of a checkpoint loses nothing. If all name directories are lost, the NameNode can start from a checkpoint.',
      reason: 'A checkpoint replaces the same files that recovery needs.',
    },
  ],
  Users: [
    {
      id: 'HDFS-31',
      level: 'MUST',
      text: 'Permissions are checked for the owner, then the group, then everyone else. DataNodes enforce them as well as the NameNode.',
      reason: 'The students of a class share one cluster.',
    },
    {
      id: 'HDFS-32',
      level: 'MUST',
      text: 'No create, write or rename makes a directory exceed its name quota or its space quota.',
      reason: 'One user must not be able to fill the whole cluster.',
    },
  ],
};
