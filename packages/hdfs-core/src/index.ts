/**
 * HDFS: a NameNode that keeps the tree, DataNodes that keep the blocks, and a client. They do no
 * I/O of their own, so the same code runs as processes, in one process and in a simulation.
 *
 * @example
 * ```ts
 * const secret = createSecret('ann', environment.random);
 * const { address: nameNode } = await startNameNode(environment, { secret, storages: [memory()] });
 * const location = { host: 'node1', rack: '/rack1' };
 * const dataNode = await startDataNode(environment, { secret, storage: memory(), location, nameNode });
 * await dataNode.ready;
 *
 * const hdfs = connectHdfs(environment, { nameNode, credentials: credentialsFor(secret) });
 * const file = await hdfs.create('/user/ann/hello.txt');
 * await file.write(new TextEncoder().encode('Hello'));
 * await file.close();
 * await readAll(hdfs.read('/user/ann/hello.txt'));
 * ```
 *
 * @packageDocumentation
 */
export type { HdfsAdmin } from './client/hdfs-admin.js';
export * from './client/hdfs-client.js';
export type { HdfsWriter } from './client/hdfs-writer.js';
export type { HdfsReadOptions } from './client/read-file.js';
export { draftName, isDraft } from './common/drafts.js';
export * from './datanode/datanode.js';
export { filesOf as replicaFiles, ReplicaMeta } from './datanode/replica-meta.js';
export * from './namenode/namenode.js';
export { formatMode } from './namenode/namespace/caller.js';
export type {
  BlockHealth,
  ClusterReport,
  DataNodeReport,
  FsckCursor,
  FsckPage,
  MovableBlock,
  PathHealth,
  SafeModeStatus,
  ServiceState,
} from './protocol/admin-protocol.js';
export type { Listing, ServerDefaults, SpaceReport } from './protocol/client-protocol.js';
export {
  blockName,
  type Access,
  type Block,
  type ContentSummary,
  type DataNodeRef,
  type HdfsStatus,
  type Layout,
  type Quota,
  type Usage,
} from './protocol/types.js';
export * from './secondary/secondary-namenode.js';
export { hdfsSettings, type HdfsSettings } from './settings.js';
export * from './tools/balancer.js';
export * from './tools/fsck.js';
export { expungeTrash, moveToTrash, trashRoot } from './tools/trash.js';
