import { HowdahError } from '@howdah/contracts';
import type { INode, INodeDirectory, INodeFile } from './inode.js';
import type { Namespace } from './namespace.js';

/** What an operation would add below a directory. */
export interface Growth {
  /** Files and directories. */
  readonly names?: number;
  /** Bytes, counting every replica. */
  readonly spaceBytes?: number;
}

/** The room that a writer may still fill in the last block of `file`, counting every replica. */
export function roomInLastBlock({ lastBlock, layout }: INodeFile): number {
  return lastBlock ? (layout.blockSizeBytes - lastBlock.sizeBytes) * layout.replication : 0;
}

/**
 * Checks that `directory` and those above it have room for this growth.
 * @param exempt - Directories that already count what is being added.
 * @throws `NAME_QUOTA_EXCEEDED`, `SPACE_QUOTA_EXCEEDED`
 */
export function checkQuota(
  namespace: Namespace,
  directory: INodeDirectory,
  { names = 0, spaceBytes = 0 }: Growth,
  exempt: readonly INodeDirectory[] = [],
): void {
  for (const limited of [directory, ...directory.ancestors]) {
    if (!limited.quota || exempt.includes(limited)) continue;
    const { nameQuota = Infinity, spaceQuotaBytes } = limited.quota;
    const allNames = limited.usage.files + limited.usage.directories + names;
    if (names > 0 && allNames > nameQuota) {
      throw new HowdahError(
        'NAME_QUOTA_EXCEEDED',
        `${limited.path} has a quota of ${nameQuota} names, and this would make ${allNames}.`,
      );
    }
    if (spaceBytes <= 0 || spaceQuotaBytes === undefined) continue;
    const allBytes = chargedBytes(namespace, limited) + spaceBytes;
    if (allBytes > spaceQuotaBytes) {
      throw new HowdahError(
        'SPACE_QUOTA_EXCEEDED',
        `${limited.path} has a space quota of ${spaceQuotaBytes} bytes, and this would make ` +
          `${allBytes}. Every replica counts, and a block that is being written counts as full.`,
      );
    }
  }
}

/** What a file or a tree counts for in a space quota: its replicas, and the room in open blocks. */
export function chargedBytes(namespace: Namespace, top: INode): number {
  return [...namespace.openFiles.keys()]
    .filter((file) => file === top || file.ancestors.some((directory) => directory === top))
    .reduce((sum, file) => sum + roomInLastBlock(file), top.usage.spaceBytes);
}
