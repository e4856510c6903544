import { call, count, defineProtocol, returns } from '@howdah/rpc';
import * as z from 'zod/mini';
import { callIdSchema, type SpaceReport } from './client-protocol.js';
import { nameSchema, type Block, type DataNodeRef } from './types.js';

/** How far a DataNode is in decommissioning, which takes it out of the cluster. */
export type ServiceState = 'in-service' | 'decommissioning' | 'decommissioned';

/** One DataNode, as the NameNode sees it. */
export interface DataNodeReport extends DataNodeRef, SpaceReport {
  /** The `host:port` of its web server, if it has one. */
  readonly httpAddress?: string;
  /** Whether its replicas still count. */
  readonly isAlive: boolean;
  /** Why it gets no work at the moment, if it does not. */
  readonly absence?: string;
  readonly service: ServiceState;
  /** How many good replicas it has. */
  readonly replicas: number;
  /** When its last message came, in milliseconds since 1970. */
  readonly lastContactMs: number;
}

/** Whether the NameNode is in safe mode. */
export interface SafeModeStatus {
  readonly isOn: boolean;
  /** Why it is on, and how it ends; empty when it is off. */
  readonly reason: string;
}

/** What `dfsadmin -report` prints. The space is that of the live DataNodes. */
export interface ClusterReport extends SpaceReport {
  readonly safeMode: SafeModeStatus;
  readonly files: number;
  readonly directories: number;
  readonly blocks: number;
  /** Blocks with some good replicas, but fewer than their files ask for. */
  readonly underReplicatedBlocks: number;
  /** Those of them that every DataNode has, and that so ask for more than the cluster can give. */
  readonly blocksOnEveryNode: number;
  /** Blocks with at least one corrupt replica. */
  readonly blocksWithCorruptReplicas: number;
  /** Blocks with no good replica. */
  readonly missingBlocks: number;
  /** How fast the balancer may move replicas. */
  readonly balancerBytesPerSecond: number;
  /** Every DataNode that has registered since the NameNode started. */
  readonly dataNodes: readonly DataNodeReport[];
}

/** A block, and the state of its replicas. */
export interface BlockHealth extends Block {
  /** Where the good replicas are. */
  readonly replicas: readonly DataNodeRef[];
  /** How many of those count: the ones on nodes that are not being decommissioned. */
  readonly liveReplicas: number;
  /** How many more replicas are known to be corrupt. */
  readonly corruptReplicas: number;
}

/** What the NameNode knows of the health of a file or a directory. */
export interface PathHealth {
  readonly path: string;
  readonly type: 'file' | 'directory';
  /** 0 for a directory. */
  readonly sizeBytes: number;
  /** How many replicas each block should have; 0 for a directory. */
  readonly replication: number;
  /** Whether a writer holds it. */
  readonly isOpen: boolean;
  /** Its blocks that hold anything, in order. */
  readonly blocks: readonly BlockHealth[];
}

/** Where a walk of the tree stopped: after a path, or in the middle of a file's blocks. */
export interface FsckCursor {
  /** The last path of the page. */
  readonly path: string;
  /** Present when the next page begins with more blocks of the same file. */
  readonly nextBlock?: number;
}

/** One page of a walk of the tree. */
export interface FsckPage {
  /** Each directory comes before its entries. */
  readonly entries: readonly PathHealth[];
  /** Absent on the last page. */
  readonly next?: FsckCursor;
  /** How many DataNodes are alive. */
  readonly dataNodes: number;
  /** How many racks they are in. */
  readonly racks: number;
  /** The NameNode's `dfs.replication`. */
  readonly defaultReplication: number;
  /** The NameNode's `dfs.replication.min`. */
  readonly minReplication: number;
}

/** A block that the balancer might move. */
export interface MovableBlock extends Block {
  /** The storage ids of the DataNodes that have it. */
  readonly holders: readonly string[];
}

const path = z.string();
/** A number sets a quota, `null` clears it, and one that is left out stays. */
const quota = z.optional(z.nullable(count));

/** What the NameNode serves to administrators. Any user may read; only a superuser may change. */
export const AdminProtocol = defineProtocol('AdminProtocol', {
  getReport: call(z.object({}), returns<ClusterReport>()),
  getDataNodes: call(z.object({}), returns<DataNodeReport[]>()),
  fsck: call(
    z.object({ path, after: z.optional(z.object({ path, nextBlock: z.optional(count) })) }),
    returns<FsckPage>(),
  ),
  setSafeMode: call(
    z.object({ action: z.enum(['enter', 'leave', 'get']) }),
    returns<SafeModeStatus>(),
  ),
  saveNamespace: call(z.object({}), returns<void>()),
  refreshNodes: call(
    z.object({ call: callIdSchema, excludedHosts: z.array(nameSchema) }),
    returns<void>(),
  ),
  setQuota: call(
    z.object({ call: callIdSchema, path, nameQuota: quota, spaceQuotaBytes: quota }),
    returns<void>(),
  ),
  metaSave: call(z.object({}), returns<string>()),
  setBalancerBandwidth: call(z.object({ bytesPerSecond: count }), returns<void>()),
  getBlocks: call(z.object({ node: nameSchema }), returns<MovableBlock[]>()),
  moveBlock: call(z.object({ id: count, from: nameSchema, to: nameSchema }), returns<boolean>()),
});
