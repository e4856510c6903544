import { hasCode, HowdahError, required, type Reporter, type Storage } from '@howdah/contracts';
import { concatBytes } from '@howdah/io';
import type { Stub } from '@howdah/rpc';
import { readFile, writeFile, type ReadableFiles } from '../common/records.js';
import { encodeImage, readImageHeader, type ImageHeader } from '../namenode/storage/image.js';
import {
  CHECKPOINT_IMAGE,
  loadNamespace,
  UNFINISHED_IMAGE,
} from '../namenode/storage/name-files.js';
import type { CheckpointProtocol } from '../protocol/checkpoint-protocol.js';
import type { HdfsSettings } from '../settings.js';

const MAX_READ_BYTES = 4 * 1024 * 1024;
/** The NameNode copies and checks the whole image before it answers. */
const UPLOAD_TIMEOUT_MS = 600_000;

/** The steps of a checkpoint. */
export class Checkpointer {
  private hasRun = false;

  constructor(
    private readonly nameNode: Stub<typeof CheckpointProtocol>,
    private readonly storage: Storage,
    private readonly report: Reporter,
  ) {}

  /** Why a checkpoint should be made now, if it should. */
  async whyDue(
    { checkpointBytes }: HdfsSettings,
    isPeriodOver: boolean,
  ): Promise<string | undefined> {
    const { namespaceId, txid, editBytes } = await this.nameNode.getLogStatus({});
    const own = await this.checkOwnCopy({ namespaceId, txid });
    if (!own) return 'It has no copy yet.';
    if (editBytes >= checkpointBytes) return `The edit log has grown to ${editBytes} bytes.`;
    const isBehind = own.txid !== txid || editBytes > 0;
    // A cluster on a laptop may never keep running for a whole period.
    if (isBehind && !this.hasRun) return 'It has made no checkpoint since it started.';
    return isBehind && isPeriodOver ? 'The checkpoint period is over.' : undefined;
  }

  /** Makes a checkpoint, and returns the number of the last edit in it. */
  async run(reason: string): Promise<number> {
    const { nameNode, storage, report } = this;

    // 1. The NameNode begins a new segment, so the older files no longer change.
    const { signature, files } = await nameNode.rollEditLog({});
    const { txid } = signature;
    await this.checkOwnCopy(signature);

    // 2. The image and the edits are downloaded and merged, in memory.
    const remote: ReadableFiles = {
      location: 'namenode',
      list: () => Promise.resolve(files.map(({ name }) => name)),
      size: (name) =>
        Promise.resolve(
          required(
            files.find((file) => file.name === name),
            'a file that was listed',
          ).sizeBytes,
        ),
      async read(name, start, wanted) {
        const parts: Uint8Array[] = [];
        for (let offset = start; offset < start + wanted; offset += MAX_READ_BYTES) {
          const length = Math.min(MAX_READ_BYTES, start + wanted - offset);
          parts.push((await nameNode.readFile({ signature, name, offset, length })).data);
        }
        return concatBytes(parts);
      },
    };
    const namespace = await loadNamespace(remote, txid, report);
    report({ type: 'checkpoint.step', step: 'merged', txid, reason });

    // 3. The result replaces this daemon's own copy.
    await writeFile(storage, UNFINISHED_IMAGE, encodeImage(namespace));
    await storage.rename(UNFINISHED_IMAGE, CHECKPOINT_IMAGE);
    report({ type: 'checkpoint.step', step: 'saved', txid, reason });

    // 4. The NameNode takes it as its image, and drops the edits that it includes.
    const upload = await nameNode.putImage({ signature });
    try {
      for await (const data of readFile(storage, CHECKPOINT_IMAGE)) {
        await upload.send({ data }, UPLOAD_TIMEOUT_MS);
      }
      upload.end();
      await upload.receive(UPLOAD_TIMEOUT_MS);
    } finally {
      upload.cancel();
    }
    this.hasRun = true;
    return txid;
  }

  /**
   * The header of its own copy, unless that is missing or damaged.
   * @throws `INCOMPATIBLE_STORAGE` if a later release wrote it.
   */
  readOwnCopy(): Promise<ImageHeader | undefined> {
    return readImageHeader(this.storage, CHECKPOINT_IMAGE).catch((error: unknown) => {
      if (hasCode(error, 'NOT_FOUND', 'CORRUPT_DATA')) return undefined;
      throw error;
    });
  }

  /** If the NameNode was formatted by mistake, or has lost edits, this copy may be all that is left. */
  private async checkOwnCopy(
    nameNode: Pick<ImageHeader, 'namespaceId' | 'txid'>,
  ): Promise<ImageHeader | undefined> {
    const own = await this.readOwnCopy();
    const isSame = own?.namespaceId === nameNode.namespaceId;
    if (!own || (isSame && own.txid <= nameNode.txid)) return own;
    const problem = isSame
      ? `goes up to edit ${own.txid}, and the NameNode only to ${nameNode.txid}`
      : `is of namespace ${own.namespaceId}, and the NameNode has ${nameNode.namespaceId}`;
    throw new HowdahError(
      'INCOMPATIBLE_STORAGE',
      `The checkpoint in ${this.storage.location ?? 'this storage'} ${problem}. It is kept: ` +
        'import it, or empty the folder.',
    );
  }
}
