/** A change to a folder's names. */
export interface NameChange {
  /** Resolves once the change survives a power cut. */
  sync(): Promise<void>;
}

/**
 * Makes a folder's names durable. One sync serves every change made before it began, so a block and
 * its checksums share one, as do all the writers of a busy DataNode.
 */
export class NameSyncer {
  private changes = 0;
  private syncedChanges = 0;
  private syncing?: Promise<void>;

  constructor(private readonly syncFolder: () => Promise<void>) {}

  /** Takes note of a name that has just been made, changed or removed. */
  noteChange(): NameChange {
    const change = ++this.changes;
    return {
      sync: async () => {
        while (this.syncedChanges < change) await (this.syncing ??= this.sync());
      },
    };
  }

  private sync(): Promise<void> {
    const { changes } = this;
    return this.syncFolder()
      .then(() => void (this.syncedChanges = changes))
      .finally(() => (this.syncing = undefined));
  }
}
