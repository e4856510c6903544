import { hasCode, HowdahError, type Storage } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { chunkChecksums } from '@howdah/io';
import type { CopyCommand, ReplicaReport } from '../protocol/datanode-protocol.js';
import type { ReadPacket, WriteRequest } from '../protocol/transfer-protocol.js';
import { blockName, covers, type Block } from '../protocol/types.js';
import { KeyedMutex } from './keyed-mutex.js';
import { filesOf, ReplicaMeta, type ReplicaFiles } from './replica-meta.js';
import { readPackets, verifyPacket } from './replica-reader.js';
import { ReplicaWriter } from './replica-writer.js';

/** A DataNode's replicas. The stamp and the length that it reports are always durable. */
export class ReplicaStore {
  /** The sum of the replicas' lengths. */
  usedBytes = 0;
  /** Called with the block id of each replica that has changed, or has been checked on request. */
  onChange: (id: number) => void = ignore;

  private readonly replicas = new Map<number, ReplicaReport>();
  private readonly writers = new Map<number, { writer: ReplicaWriter; interrupt(): void }>();
  private readonly locks = new KeyedMutex<number>();
  private readonly copies = new KeyedMutex<number>();
  /** The blocks that have files whose deletion failed. */
  private readonly undeleted = new Set<number>();
  private isClosed = false;

  private constructor(private readonly storage: Storage) {}

  /** Finds the replicas among the files called `names`. */
  static async load(storage: Storage, names: readonly string[]): Promise<ReplicaStore> {
    const store = new ReplicaStore(storage);
    for (const name of names.toSorted()) {
      const [, prefix, id] = /^(blk|tmp)_(\d+)(\.meta)?$/.exec(name) ?? [];
      if (prefix === 'tmp') await storage.delete(name);
      if (prefix === 'blk' && !store.replicas.has(Number(id))) await store.reload(Number(id));
    }
    return store;
  }

  /** The ids of the blocks that it has replicas of. */
  get ids(): number[] {
    return [...this.replicas.keys()];
  }

  /** What it has of one block. */
  describe(id: number): ReplicaReport {
    return this.replicas.get(id) ?? { id, generation: 0, sizeBytes: 0, condition: 'gone' };
  }

  /**
   * Bytes `start` to `end` of `block`, as packets of whole chunks.
   * @throws `NOT_FOUND`; `STALE_GENERATION` if the replica missed a write.
   */
  async *read(block: Block, start: number, end: number): AsyncGenerator<ReadPacket, void> {
    const files = filesOf(block.id);
    const meta = await this.loadMeta(block);
    yield* readPackets(this.storage, files.data, meta, start, end);
  }

  /**
   * Opens a replica for a pipeline, which takes it over from any older one.
   * @param interrupt - Called if the replica is taken from this pipeline in turn.
   * @throws `STALE_GENERATION`
   */
  openForWrite(
    request: Omit<WriteRequest, 'nodes' | 'limitBytes'>,
    interrupt: () => void,
  ): Promise<ReplicaWriter> {
    const { id, generation, baseGeneration, offset } = request;
    return this.exclusively(id, async () => {
      this.checkNotNewer(id, generation - 1);
      await this.stopWriter(id);
      let writer: ReplicaWriter;
      if (offset === 0) {
        if (this.replicas.has(id)) await this.remove(id);
        writer = await this.reloadOnFailure(
          id,
          ReplicaWriter.create(this.storage, filesOf(id), request),
        );
      } else {
        const meta = await this.loadMeta({ id, generation: baseGeneration, sizeBytes: offset });
        writer = await this.reloadOnFailure(
          id,
          ReplicaWriter.reopen(this.storage, filesOf(id), meta, request),
        );
      }
      writer.onFlush = (sizeBytes) => this.update(id, { generation, sizeBytes });
      writer.onFlush(offset);
      this.writers.set(id, { writer, interrupt });
      return writer;
    });
  }

  /** Closes a writer from {@link openForWrite}, keeping what it can of what was written. */
  async release(id: number, writer: ReplicaWriter): Promise<void> {
    await writer.close().catch(ignore);
    if (this.writers.get(id)?.writer === writer) this.writers.delete(id);
  }

  /** Stores a copy. Whatever replica was here stays until the copy is whole and durable. */
  storeCopy(command: CopyCommand, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    const { block, chunkBytes, stamp } = command;
    const { id, generation, sizeBytes } = block;
    const { storage } = this;
    const temporary = filesOf(id, 'tmp');
    return this.copies.runExclusive(id, async () => {
      try {
        const writer = await ReplicaWriter.create(storage, temporary, { generation, chunkBytes });
        try {
          for await (const data of chunks) {
            const checksums = chunkChecksums(data, chunkBytes);
            await writer.write({ offset: writer.sizeBytes, data, checksums });
          }
        } finally {
          await writer.close();
        }
        await this.exclusively(id, async () => {
          this.checkNotNewer(id, stamp);
          await this.stopWriter(id);
          await this.reloadOnFailure(id, this.renameFiles(temporary, filesOf(id)));
          this.update(id, { generation, sizeBytes, condition: 'good' });
        });
      } catch (error) {
        await this.deleteFiles(id, 'tmp').catch(ignore);
        throw error;
      }
    });
  }

  /** Deletes a replica unless it is newer than `generation`, and tells whether it did. */
  delete(id: number, generation: number): Promise<boolean> {
    return this.exclusively(id, async () => {
      const shouldDelete = this.replicas.has(id) && this.describe(id).generation <= generation;
      if (shouldDelete) await this.stopWriter(id).then(() => this.remove(id));
      this.onChange(id);
      return shouldDelete;
    });
  }

  /** Tries again, in the background, to delete the files whose deletion failed. */
  retryDeletions(): void {
    for (const id of [...this.undeleted]) {
      this.undeleted.delete(id);
      const deleteLeftovers = async (): Promise<void> => {
        await this.deleteFiles(id, 'tmp');
        if (!this.replicas.has(id)) await this.deleteFiles(id, 'blk');
      };
      this.copies.runExclusive(id, () => this.exclusively(id, deleteLeftovers)).catch(ignore);
    }
  }

  /** Reads a whole replica, and records whether it is corrupt. `throttle` is awaited after each packet. */
  async verify(id: number, throttle?: (sizeBytes: number) => Promise<void>): Promise<void> {
    const replica = this.replicas.get(id);
    if (!replica) return;
    if (replica.sizeBytes === 0) return this.reloadEmpty(replica);
    let condition: 'good' | 'corrupt' = 'good';
    try {
      for await (const packet of this.read(replica, 0, replica.sizeBytes)) {
        verifyPacket(packet);
        await throttle?.(packet.data.length);
      }
    } catch (error) {
      if (hasCode(error, 'CLOSED', 'CANCELLED')) throw error;
      condition = 'corrupt';
    }
    // A replica that changed while it was read may only have seemed corrupt.
    await this.exclusively(id, () => {
      if (this.replicas.get(id) !== replica || replica.condition === condition) return;
      this.update(id, { condition });
    });
  }

  /** Finishes what is under way, and refuses more. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.copies.waitForUnlock();
    await this.locks.waitForUnlock();
    await Promise.all([...this.writers.keys()].map((id) => this.stopWriter(id)));
  }

  private exclusively<T>(id: number, work: () => T | Promise<T>): Promise<T> {
    return this.locks.runExclusive(id, () => {
      if (this.isClosed) throw new HowdahError('CLOSED', 'The DataNode is stopping.');
      return work();
    });
  }

  private checkNotNewer(id: number, generation: number): void {
    const replica = this.describe(id);
    if (replica.generation <= generation) return;
    throw new HowdahError('STALE_GENERATION', `The replica is already ${blockName(replica)}.`);
  }

  private async loadMeta(block: Block): Promise<ReplicaMeta> {
    const meta = await ReplicaMeta.load(this.storage, filesOf(block.id).meta);
    if (covers(meta, block)) return meta;
    const isDamaged = covers(this.describe(block.id), block);
    throw new HowdahError(
      isDamaged ? 'CORRUPT_DATA' : 'STALE_GENERATION',
      `The replica has stamp ${meta.generation} and ${meta.sizeBytes} bytes, which is not all of ` +
        `${blockName(block)} (${block.sizeBytes} bytes).`,
    );
  }

  private async stopWriter(id: number): Promise<void> {
    const open = this.writers.get(id);
    open?.interrupt();
    if (open) await this.release(id, open.writer);
  }

  /** Waits for a change to a replica's files. If it fails half way, they are loaded again. */
  private reloadOnFailure<T>(id: number, change: Promise<T>): Promise<T> {
    return change.catch(async (error: unknown) => {
      await this.reload(id).catch(ignore);
      throw error;
    });
  }

  /** A replica that seems empty may only have been unreadable when it was loaded. */
  private reloadEmpty(replica: ReplicaReport): Promise<void> {
    const { id } = replica;
    return this.exclusively(id, async () => {
      if (this.replicas.get(id) !== replica || this.writers.has(id)) return;
      await this.reload(id).catch(ignore);
    });
  }

  private async reload(id: number): Promise<void> {
    const files = filesOf(id);
    // Half a replica is still reported, so that the NameNode decides when it can go.
    const absent = (error: unknown): undefined | Promise<never> =>
      hasCode(error, 'NOT_FOUND', 'IO_ERROR') ? undefined : Promise.reject(error);
    const meta = await ReplicaMeta.load(this.storage, files.meta).catch(absent);
    const dataBytes = await this.storage.size(files.data).catch(absent);
    const sizeBytes = Math.min(meta?.sizeBytes ?? 0, dataBytes ?? 0);
    this.update(id, { generation: meta?.generation ?? 0, sizeBytes });
  }

  private update(id: number, change: Partial<ReplicaReport>): void {
    const old = this.replicas.get(id) ?? { id, generation: 0, sizeBytes: 0, condition: 'good' };
    const replica: ReplicaReport = { ...old, ...change };
    this.usedBytes += replica.sizeBytes - old.sizeBytes;
    if (replica.condition === 'gone') this.replicas.delete(id);
    else this.replicas.set(id, replica);
    this.onChange(id);
  }

  private async remove(id: number): Promise<void> {
    await this.deleteFiles(id, 'blk').finally(() =>
      this.update(id, { sizeBytes: 0, condition: 'gone' }),
    );
  }

  private async deleteFiles(id: number, prefix: 'blk' | 'tmp'): Promise<void> {
    const { data, meta } = filesOf(id, prefix);
    try {
      await this.storage.delete(meta);
      await this.storage.delete(data);
    } catch (error) {
      this.undeleted.add(id);
      throw error;
    }
  }

  private async renameFiles(from: ReplicaFiles, to: ReplicaFiles): Promise<void> {
    await this.storage.rename(from.data, to.data);
    await this.storage.rename(from.meta, to.meta);
  }
}
