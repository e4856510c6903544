import { HowdahError, type Storage } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { implement, type Service } from '@howdah/rpc';
import { Mutex } from 'async-mutex';
import { readFile, writeFile } from '../../common/records.js';
import {
  CheckpointProtocol,
  type CheckpointSignature,
  type LogStatus,
} from '../../protocol/checkpoint-protocol.js';
import type { Namesystem } from '../namesystem.js';
import { encodeImage, verifyImage } from '../storage/image.js';
import { listNameFiles, nameOf, UNFINISHED_IMAGE } from '../storage/name-files.js';

/** What the NameNode serves to the SecondaryNameNode, which runs as the cluster's owner. */
export function checkpointService(checkpoints: Checkpoints, timeoutMs: number): Service {
  return implement(
    CheckpointProtocol,
    {
      getLogStatus: () => checkpoints.status,
      rollEditLog: () => checkpoints.roll(),
      async readFile({ signature, name, offset, length }) {
        return { data: await checkpoints.source(signature).read(name, offset, length) };
      },
      putImage({ signature }, channel) {
        async function* chunks(): AsyncGenerator<Uint8Array> {
          for await (const { data } of channel.items(timeoutMs)) yield data;
        }
        return checkpoints.install(signature, chunks(), 'The SecondaryNameNode sent it.');
      },
    },
    { ownerOnly: true },
  );
}

/** The NameNode's side of a checkpoint. No step can spoil what is stored, wherever it is cut off. */
export class Checkpoints {
  private readonly mutex = new Mutex();
  /** The latest roll, and how much had been logged by then. */
  private rolled?: { readonly txid: number; readonly loggedBytes: number };
  private checkpointedBytes = 0;
  private rolls = 0;

  constructor(private readonly system: Namesystem) {}

  /** How far the log has run ahead of the image. */
  get status(): LogStatus {
    const { namespace, log } = this.system;
    const editBytes = log.loggedBytes - this.checkpointedBytes;
    return { namespaceId: namespace.id, txid: namespace.txid, editBytes };
  }

  /** Begins a new segment, and lists the files that make up the namespace before it. */
  roll(): Promise<{
    signature: CheckpointSignature;
    files: { name: string; sizeBytes: number }[];
  }> {
    const { namespace, log, report } = this.system;
    return this.mutex.runExclusive(async () => {
      const txid = await log.roll();
      this.rolls++;
      this.rolled = { txid, loggedBytes: log.loggedBytes };
      report({ type: 'checkpoint.step', step: 'rolled', txid, reason: 'A checkpoint begins.' });
      const signature = { namespaceId: namespace.id, epoch: log.epoch, txid };
      const storage = this.source(signature);
      const files = [];
      for (const file of await listNameFiles(storage)) {
        const name = nameOf(file);
        // The new segment is being written, and is no part of this checkpoint.
        files.push({ name, sizeBytes: file.txid > txid ? 0 : await storage.size(name) });
      }
      return { signature, files };
    });
  }

  /**
   * The directory to read a checkpoint's files from.
   * @throws `CANCELLED` unless the signature is that of the latest roll.
   */
  source({ namespaceId, epoch, txid }: CheckpointSignature): Storage {
    const { namespace, log } = this.system;
    const isCurrent = namespaceId === namespace.id && epoch === log.epoch;
    // The directories take turns, so damage in one does not stop checkpoints, and is mended by them.
    const storage = log.directories[this.rolls % log.directories.length]?.storage;
    if (storage && isCurrent && txid === this.rolled?.txid) return storage;
    const problem =
      'The NameNode has restarted, or begun another checkpoint, since this one began.';
    throw new HowdahError('CANCELLED', problem);
  }

  /** Stores an image in every directory, checks it there, and only then drops what it replaces. */
  install(
    signature: CheckpointSignature,
    chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    reason: string,
  ): Promise<void> {
    const { log, report } = this.system;
    const { txid } = signature;
    return this.mutex.runExclusive(async () => {
      const first = this.source(signature);
      const { directories } = log;
      const others = directories.map(({ storage }) => storage).filter((s) => s !== first);
      await writeFile(first, UNFINISHED_IMAGE, chunks);
      for (const storage of others) {
        await writeFile(storage, UNFINISHED_IMAGE, readFile(first, UNFINISHED_IMAGE));
      }
      for (const directory of directories) {
        const header = await verifyImage(directory.storage, UNFINISHED_IMAGE);
        if (header.txid !== txid || header.namespaceId !== signature.namespaceId) {
          throw new HowdahError('INVALID_ARGUMENT', 'The image is not that of this checkpoint.');
        }
        await directory.installImage(signature);
      }
      this.checkpointedBytes = this.rolled!.loggedBytes;
      report({ type: 'checkpoint.step', step: 'installed', txid, reason });
    });
  }

  /**
   * Writes an image straight from memory, which must stand still meanwhile.
   * @throws `SAFE_MODE` unless the NameNode is in it.
   */
  async saveNamespace(): Promise<void> {
    const { namespace, safeMode, log } = this.system;
    if (!safeMode.isOn) {
      const problem = 'Saving the namespace needs safe mode: `howdah dfsadmin -safemode enter`.';
      throw new HowdahError('SAFE_MODE', problem);
    }
    await safeMode.holdDuring(async () => {
      await log.synced();
      const { signature } = await this.roll();
      await this.install(signature, encodeImage(namespace), 'An administrator asked for it.');
    });
  }

  /** Resolves when no step is under way. */
  idle(): Promise<void> {
    return this.mutex.runExclusive(ignore);
  }
}
