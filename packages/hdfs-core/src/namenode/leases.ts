import { HowdahError, invariant } from '@howdah/contracts';
import { isDraft } from '../common/drafts.js';
import { HARD_LEASE_MS, SOFT_LEASE_MS } from '../settings.js';
import type { BlockContext } from './blocks/block-context.js';
import type { Change } from './namespace/edits.js';
import type { INodeFile } from './namespace/inode.js';
import type { OpenFile } from './namespace/namespace.js';

/** How long an atomic append stays open without its writer's connection. A live writer reconnects sooner. */
const RECONNECT_MS = 5000;

/** Lets each file have one writer at a time, and closes the file if that writer disappears. */
export class Leases {
  constructor(
    private readonly context: BlockContext,
    private readonly edit: (change: Change) => void,
  ) {}

  /** Renews the lease and returns it, if `user` still has it. */
  renew(user: string, handle: string): OpenFile | undefined {
    const open = this.context.namespace.leases.get(handle);
    if (open?.user !== user) return undefined;
    open.renewedMs = this.context.uptime.ms;
    return open;
  }

  /**
   * Renews the lease of a writer that cannot continue without it.
   * @throws `LEASE_EXPIRED`
   */
  renewOrThrow(user: string, handle: string): OpenFile {
    const open = this.renew(user, handle);
    if (open) return open;
    throw new HowdahError('LEASE_EXPIRED', 'The file has been deleted, or its lease recovered.');
  }

  /** The writer of an atomic append keeps a connection open, so that its death is noticed at once. */
  writerConnected(open: OpenFile): void {
    open.connections = (open.connections ?? 0) + 1;
  }

  /** With no connection left, the writer has `RECONNECT_MS` to make another. */
  writerDisconnected(open: OpenFile): void {
    invariant(open.connections, 'a writer that disconnects was connected');
    open.connections--;
    this.renew(open.user, open.handle);
  }

  /**
   * Frees `file` for a new writer, if the old one has disconnected or passed the soft limit.
   * @throws `ALREADY_BEING_CREATED` if it has not.
   */
  takeOver(file: INodeFile): void {
    const open = this.context.namespace.openFiles.get(file);
    if (!open) return;
    if (open.connections === 0) return this.edit(this.recover(open, 'Its writer disconnected.'));
    if (this.context.uptime.ms - open.renewedMs <= SOFT_LEASE_MS) {
      throw new HowdahError(
        'ALREADY_BEING_CREATED',
        `${file.path} is being written by ${open.user}. If that writer has died, its lease can be ` +
          `taken after ${SOFT_LEASE_MS / 1000} s.`,
      );
    }
    this.edit(this.recover(open, 'Its writer passed the soft limit, and another wants the file.'));
  }

  /** Abandons the files whose writers have passed the hard limit, or have stayed disconnected. */
  tick(): void {
    const { namespace, safeMode, uptime } = this.context;
    if (safeMode.isOn) return;
    for (const open of namespace.leases.values()) {
      const silentMs = uptime.ms - open.renewedMs;
      const isDisconnected = open.baseBytes !== undefined && !open.connections;
      if (silentMs > HARD_LEASE_MS) this.abandon(open, 'Its writer passed the hard limit.');
      else if (isDisconnected && silentMs > RECONNECT_MS)
        this.abandon(open, 'Its writer disconnected.');
    }
  }

  /**
   * Closes a file that its writer will never finish. An unfinished draft is useless, so it is
   * deleted. But a file that existed before the writer opened it is kept, whatever its name.
   */
  abandon(open: OpenFile, reason: string): void {
    const { path } = open.file;
    if (open.isAppend || !isDraft(path)) return this.edit(this.recover(open, reason));
    this.edit({ op: 'delete', path });
    this.context.report({ type: 'namespace.changed', operation: 'delete', path, user: open.user });
  }

  /**
   * Issues a new generation stamp, so that DataNodes reject the old writer, and returns the change
   * that closes its file. Every sync has logged its length, so the DataNodes need not agree on one,
   * or even be up. An atomic append is undone first.
   */
  recover({ handle, file, baseBytes }: OpenFile, reason: string): Change {
    const { namespace, report } = this.context;
    if (baseBytes !== undefined) this.edit({ op: 'rollBack', handle });
    const block = file.lastBlock;
    if (block && block.sizeBytes > 0 && namespace.isBeingWritten(block)) {
      const generation = namespace.nextGeneration;
      this.edit({ op: 'newGeneration', handle, generation });
      for (const node of block.holders) {
        node.commands?.push({ kind: 'recover', block: block.describe(), generation });
      }
    }
    report({ type: 'lease.recovered', path: file.path, sizeBytes: file.sizeBytes, reason });
    return { op: 'close', handle };
  }
}
