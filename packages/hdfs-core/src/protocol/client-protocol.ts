import { bytes, call, count, defineProtocol, returns } from '@howdah/rpc';
import * as z from 'zod/mini';
import type { WriteRequest } from './transfer-protocol.js';
import {
  blockSchema,
  locationSchema,
  nameSchema,
  type ContentSummary,
  type HdfsStatus,
  type Layout,
  type LocatedBlock,
} from './types.js';

/** Names a call that changes something, so that it is applied once however often it is sent. */
export interface CallId {
  /** The client's unique name. */
  readonly client: string;
  /** Counts that client's calls. */
  readonly id: number;
  /** Counts the times that this call has been sent before. */
  readonly attempt: number;
  /** The client has had its answer to every call before this one. */
  readonly oldestPending: number;
}

/** The schema of a {@link CallId}. */
export const callIdSchema: z.ZodMiniType<CallId> = z.object({
  client: z.string().check(z.maxLength(64)),
  id: count,
  attempt: count,
  oldestPending: count,
});

/** A file that its writer has opened. */
export interface Lease {
  /** Names the open file, wherever it is moved. */
  readonly handle: string;
  readonly layout: Layout;
  /** How much is already in its last block; 0 if the next byte needs a new block. */
  readonly tailBytes: number;
}

/** A batch of a file's blocks. */
export interface LocatedBlocks {
  /** The length of the file, from where the offsets count. */
  readonly sizeBytes: number;
  /** Where the first of the blocks starts. */
  readonly offset: number;
  /** Consecutive blocks. */
  readonly blocks: readonly LocatedBlock[];
}

/** One page of a directory. */
export interface Listing {
  /** In the order of their names' UTF-8 bytes. */
  readonly entries: readonly HdfsStatus[];
  /** How many follow these. */
  readonly remaining: number;
}

/** The NameNode's own settings, for clients that have none. */
export interface ServerDefaults extends Layout {
  /** The size of the packets in a pipeline. */
  readonly packetBytes: number;
  /** How long removed files stay in the trash; 0 when it is off. */
  readonly trashMinutes: number;
  /** Names this run of this NameNode, so that two addresses can be found to lead to the same files. */
  readonly nameNodeId: string;
}

/** The space in all the live DataNodes, or in one. */
export interface SpaceReport {
  /** The size of the disks. */
  readonly capacityBytes: number;
  /** The space that replicas use. */
  readonly usedBytes: number;
  /** The space that HDFS can still use. */
  readonly freeBytes: number;
}

const path = z.string();
const handle = z.string();
const mode = count.check(z.maximum(0o777));
const change = { call: callIdSchema };
const location = z.optional(locationSchema);
/** A block as the writer has flushed it, and the ids of the DataNodes that acknowledged that. */
const flushed = z.object({ block: blockSchema, nodes: z.array(nameSchema) });

/** How far a pipeline has flushed a block. */
export type Flushed = z.infer<typeof flushed>;

/** What the NameNode serves to every user. */
export const ClientProtocol = defineProtocol('ClientProtocol', {
  getServerDefaults: call(z.object({}), returns<ServerDefaults>()),
  getStats: call(z.object({}), returns<SpaceReport>()),
  getFileInfo: call(z.object({ path }), returns<HdfsStatus>()),
  getLayout: call(z.object({ path }), returns<Layout>()),
  getListing: call(z.object({ path, afterPath: z.optional(path) }), returns<Listing>()),
  getContentSummary: call(z.object({ path }), returns<ContentSummary>()),
  // With `fromBlock`, offsets count from that block, in whichever file now holds it.
  getBlockLocations: call(
    z.object({ path, fromBlock: z.optional(count), offset: count, length: count, location }),
    returns<LocatedBlocks>(),
  ),
  reportBadBlock: call(
    z.object({ block: blockSchema, node: nameSchema, token: z.optional(bytes) }),
    returns<void>(),
  ),

  mkdirs: call(
    z.object({ ...change, path, mode, makeParents: z.optional(z.boolean()) }),
    returns<void>(),
  ),
  rename: call(
    z.object({ ...change, from: path, to: path, overwrite: z.boolean() }),
    returns<void>(),
  ),
  delete: call(z.object({ ...change, path, recursive: z.boolean() }), returns<boolean>()),
  concat: call(z.object({ ...change, path, sources: z.array(path) }), returns<void>()),
  setReplication: call(z.object({ ...change, path, replication: z.number() }), returns<void>()),
  setPermission: call(z.object({ ...change, path, mode }), returns<void>()),
  setOwner: call(
    z.object({ ...change, path, owner: z.optional(nameSchema), group: z.optional(nameSchema) }),
    returns<void>(),
  ),
  setTimes: call(
    z.object({ ...change, path, modifiedMs: z.optional(count), accessedMs: z.optional(count) }),
    returns<void>(),
  ),

  create: call(
    z.object({
      ...change,
      path,
      overwrite: z.boolean(),
      mode,
      // Without it, missing parents are an error.
      parentMode: z.optional(mode),
      layout: z.object({ replication: z.number(), blockSizeBytes: z.number(), chunkBytes: count }),
    }),
    returns<Lease>(),
  ),
  append: call(z.object({ ...change, path, isAtomic: z.optional(z.boolean()) }), returns<Lease>()),
  // A last block that is still empty is given back, as by Hadoop's `abandonBlock`.
  addBlock: call(
    z.object({
      ...change,
      handle,
      location,
      excluded: z.array(z.object({ id: nameSchema, reason: z.string() })),
    }),
    returns<WriteRequest>(),
  ),
  // A new stamp for the last block: to append to it, or to `resume` after a failure.
  updatePipeline: call(
    z.object({
      ...change,
      handle,
      location,
      resume: z.optional(flushed),
    }),
    returns<WriteRequest>(),
  ),
  commitBlock: call(z.object({ ...change, handle, flushed }), returns<void>()),
  complete: call(z.object({ ...change, handle, flushed: z.optional(flushed) }), returns<void>()),
  abandonFile: call(z.object({ handle }), returns<void>()),
  // Answers with the handles that are no longer the caller's: their leases are lost.
  renewLease: call(z.object({ handles: z.array(handle) }), returns<string[]>()),
  // Is not answered while the lease is held, so the NameNode sees at once when the writer dies.
  watchLease: call(z.object({ handle }), returns<void>()),
  recoverLease: call(z.object({ ...change, path }), returns<void>()),
});
