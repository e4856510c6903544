import { HowdahError, messageOf } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import type { Command, CopyCommand, CopyResult } from '../protocol/datanode-protocol.js';
import { readBlock, type BlockReader } from '../transfer/read-block.js';
import type { DataNodeContext } from './context.js';

/** Deletes replicas, one at a time, until the session with the NameNode has ended. */
export async function deleteReplicas(
  { store, location, report }: DataNodeContext,
  { blocks }: Command & { kind: 'delete' },
  sessionEnded: AbortSignal,
): Promise<void> {
  for (const { id, generation: newest } of blocks) {
    if (sessionEnded.aborted) return;
    const { generation } = store.describe(id);
    // Files that cannot be deleted now are tried again with each heartbeat.
    const isDeleted = await store.delete(id, newest).catch(ignore);
    if (isDeleted) report({ type: 'replica.deleted', block: id, generation, host: location.host });
  }
}

/** Takes a replica from a writer that has lost its lease, and cuts off what that writer never committed. */
export async function recoverReplica(
  { store, scanner }: DataNodeContext,
  { block, generation }: Command & { kind: 'recover' },
): Promise<void> {
  const { id, generation: baseGeneration, sizeBytes: offset } = block;
  try {
    const request = { id, generation, baseGeneration, offset, chunkBytes: 0 };
    await store.release(id, await store.openForWrite(request, ignore));
  } catch {
    // Either the next writer came first, or something is wrong with the replica.
    scanner.suspect(id);
  }
}

/** Fetches a replica from other DataNodes, as any reader would. Never rejects. */
export async function copyReplica(
  { store, peers, location, settings, report }: DataNodeContext,
  command: CopyCommand,
  sessionEnded: AbortSignal,
): Promise<CopyResult> {
  const { block, sources: nodes } = command;
  const { id, generation, sizeBytes } = block;
  const corruptSources: string[] = [];
  const reader: BlockReader = {
    rpc: peers,
    location,
    timeoutMs: settings.socketTimeoutMs,
    report,
    isStopped: () => sessionEnded.aborted,
    onCorrupt: (_, node) => void corruptSources.push(node.id),
  };
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const data of readBlock(reader, { block, nodes }, 0, sizeBytes)) {
      if (sessionEnded.aborted)
        throw new HowdahError('CANCELLED', 'The NameNode no longer waits for it.');
      yield data;
    }
  }
  try {
    await store.storeCopy(command, chunks());
    report({ type: 'replica.stored', block: id, generation, host: location.host, sizeBytes });
    return { id, corruptSources };
  } catch (error) {
    return { id, corruptSources, failure: messageOf(error) };
  }
}
