import { viewOf } from '@howdah/io';
import { bytes, call, count, defineProtocol, returns, stream } from '@howdah/rpc';
import * as z from 'zod/mini';
import { nameSchema, nodeSchema, type Block, type DataNodeRef } from './types.js';

const CONDITIONS = ['good', 'corrupt', 'gone'] as const;
const REPORT_BYTES = 25;

/** What a DataNode has on disk for one block. */
export interface ReplicaReport extends Block {
  /** `gone` when it has nothing. */
  readonly condition: (typeof CONDITIONS)[number];
}

/** Reports as bytes, so that a million of them need no long-lived objects at the NameNode. */
export function packReports(reports: readonly ReplicaReport[]): Uint8Array {
  const packed = new Uint8Array(reports.length * REPORT_BYTES);
  const view = viewOf(packed);
  reports.forEach(({ id, generation, sizeBytes, condition }, index) => {
    const at = index * REPORT_BYTES;
    view.setFloat64(at, id);
    view.setFloat64(at + 8, generation);
    view.setFloat64(at + 16, sizeBytes);
    view.setUint8(at + 24, CONDITIONS.indexOf(condition));
  });
  return packed;
}

/** The reports that {@link packReports} packed. */
export function* unpackReports(packed: Uint8Array): Generator<ReplicaReport> {
  const view = viewOf(packed);
  for (let at = 0; at < packed.length; at += REPORT_BYTES) {
    yield {
      id: view.getFloat64(at),
      generation: view.getFloat64(at + 8),
      sizeBytes: view.getFloat64(at + 16),
      condition: CONDITIONS[view.getUint8(at + 24)] ?? 'corrupt',
    };
  }
}

const space = z.object({ capacityBytes: count, usedBytes: count, freeBytes: count });

const copyResult = z.object({
  id: count,
  failure: z.optional(z.string()),
  corruptSources: z.array(nameSchema),
});

const dataNodeMessage = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('heartbeat'), space }),
  z.object({
    kind: z.literal('replicas'),
    reports: bytes,
    usedBytes: count,
    copied: z.optional(copyResult),
  }),
  // Every replica has now been reported: the block report is complete.
  z.object({ kind: z.literal('reported') }),
]);

/** How a copy ended. */
export type CopyResult = z.infer<typeof copyResult>;

/** What a DataNode tells the NameNode. */
export type DataNodeMessage = z.infer<typeof dataNodeMessage>;

/** Fetch a replica from other DataNodes, in place of any that is not newer than `stamp`. */
export interface CopyCommand {
  readonly kind: 'copy';
  readonly block: Block;
  /** How many bytes each checksum covers. */
  readonly chunkBytes: number;
  /** The DataNodes to read from, best first. */
  readonly sources: readonly DataNodeRef[];
  /** The newest generation stamp that had been issued when the copy was requested. */
  readonly stamp: number;
}

/** What the NameNode tells a DataNode. */
export type Command =
  | CopyCommand
  /** Answers a heartbeat. */
  | { readonly kind: 'heard' }
  /** Answers a whole block report. */
  | { readonly kind: 'accepted' }
  /** Delete these replicas, except any that is newer than its `generation`. */
  | { readonly kind: 'delete'; readonly blocks: readonly Omit<Block, 'sizeBytes'>[] }
  /** Stop the block's writer, cut the replica back to the block, and give it `generation`. */
  | { readonly kind: 'recover'; readonly block: Block; readonly generation: number }
  /** Check a replica that a reader has reported as corrupt, and report it. */
  | { readonly kind: 'verify'; readonly id: number };

/**
 * What the NameNode serves to DataNodes. It never connects to one. Reports and commands share one
 * ordered stream that ends when the DataNode registers again, so neither can arrive late.
 */
export const DatanodeProtocol = defineProtocol('DatanodeProtocol', {
  versionRequest: call(z.object({}), returns<{ readonly namespaceId: number }>()),
  register: stream(
    z.object({ node: nodeSchema, httpAddress: z.optional(z.string()), namespaceId: count, space }),
    returns<Command>(),
    dataNodeMessage,
  ),
});
