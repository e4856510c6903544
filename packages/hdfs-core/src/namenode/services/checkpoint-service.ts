import { HowdahError, required, type Storage } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import { implement, type Service } from '@howdah/rpc';
import { Mutex } from 'async-mutex';
import { readFile, writeFile } from '../../common/records.js';
import {
  CheckpointProtocol,
  type CheckpointSignature,
  type LogStatus,
} from '../../protocol/checkpoint-protocol.js';
import { encodeImage, verifyImage } from '../storage/image.js';
import { listNameFiles, nameOf, UNFINISHED_IMAGE } from '../storage/name-files.js';
import type { Shell } from './shell.js';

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

/** The NameNode's side of a checkpoint. No step can damage what is stored, even if it is interrupted. */
export class Checkpoints {
  private readonly mutex = new Mutex();
  /** The latest roll, and how much had been logged by then. */
  private rolled?: { readonly txid: number; readonly loggedBytes: number };
  private checkpointedBytes = 0;
  private rolls = 0;

  constructor(private readonly shell: Shell) {}

  /** How much has been logged since the newest image. */
  get status(): LogStatus {
    const { system, log } = this.shell;
    const { namespace } = system;
    const editBytes = log.loggedBytes - this.checkpointedBytes;
    return { namespaceId: namespace.id, txid: namespace.txid, editBytes };
  }

  /** Begins a new segment, and lists the files that make up the namespace before it. */
  roll(): Promise<{
    signature: CheckpointSignature;
    files: { name: string; sizeBytes: number }[];
  }> {
    const { system, log } = this.shell;
    const { namespace, report } = system;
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
        // The new segment is being written, and is not part of this checkpoint.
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
    const { system, log } = this.shell;
    const { namespace } = system;
    const isCurrent = namespaceId === namespace.id && epoch === log.epoch;
    // The directories take turns, so damage in one does not stop checkpoints, and is repaired by them.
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
    const { system, log } = this.shell;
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
      this.checkpointedBytes = required(this.rolled, 'the roll of this checkpoint').loggedBytes;
      system.report({ type: 'checkpoint.step', step: 'installed', txid, reason });
    });
  }

  /**
   * Writes an image straight from memory, which must not change meanwhile.
   * @throws `SAFE_MODE` unless the NameNode is in it.
   */
  async saveNamespace(): Promise<void> {
    const { system, log } = this.shell;
    const { namespace, safeMode } = system;
    if (!safeMode.isOn) {
      const problem = 'Saving the namespace needs safe mode: `howdah dfsadmin -safemode enter`.';
      throw new HowdahError('SAFE_MODE', problem);
    }
    safeMode.saveStarted();
    try {
      await log.synced();
      const { signature } = await this.roll();
      await this.install(signature, encodeImage(namespace), 'An administrator asked for it.');
    } finally {
      safeMode.saveEnded();
    }
  }

  /** Resolves when no step is under way. */
  idle(): Promise<void> {
    return this.mutex.runExclusive(ignore);
  }
}
