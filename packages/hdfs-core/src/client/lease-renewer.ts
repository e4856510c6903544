import { exhaustMap, interval, type Subscription } from 'rxjs';
import { ignore } from '../common/mutex.js';
import type { Lease } from '../protocol/client-protocol.js';
import { SOFT_LEASE_MS } from '../settings.js';
import type { ClientContext } from './context.js';
import { OutputStream } from './hdfs-writer.js';

/** A client's open files. It renews their leases, and keeps no timer while there are none. */
export class LeaseRenewer {
  private readonly writers = new Map<string, OutputStream>();
  private renewals?: Subscription;

  constructor(private readonly context: ClientContext) {}

  /** A writer for a file that has just been opened. */
  open(path: string, lease: Lease, by: 'create' | 'append'): OutputStream {
    const { clock, closed } = this.context;
    closed.throwIfAborted();
    const writer = new OutputStream(this.context, path, lease, by, () => this.forget(lease.handle));
    this.writers.set(lease.handle, writer);
    this.renewals ??= interval(SOFT_LEASE_MS / 4, clock)
      .pipe(exhaustMap(() => this.renew()))
      .subscribe();
    return writer;
  }

  /** Gives up on every open file. */
  async abortAll(): Promise<void> {
    await Promise.all([...this.writers.values()].map((writer) => writer.abort()));
  }

  private async renew(): Promise<void> {
    const handles = [...this.writers.keys()];
    const options = { timeoutMs: SOFT_LEASE_MS / 4 };
    const lost = await this.context.nameNode.renewLease({ handles }, options).catch(ignore);
    if (!lost) return;
    const gone = new Set(lost);
    for (const handle of handles) this.writers.get(handle)?.renewed(!gone.has(handle));
  }

  private forget(handle: string): void {
    this.writers.delete(handle);
    if (this.writers.size > 0) return;
    this.renewals?.unsubscribe();
    this.renewals = undefined;
  }
}
