import type { Clock } from '@howdah/contracts';
import { ignore } from '@howdah/flow';
import {
  distinctUntilChanged,
  EMPTY,
  exhaustMap,
  interval,
  map,
  Subject,
  switchMap,
  type Observable,
  type ObservableInput,
} from 'rxjs';
import type { Lease } from '../protocol/client-protocol.js';
import { SOFT_LEASE_MS } from '../settings.js';
import type { ClientContext } from './context.js';
import { OutputStream } from './hdfs-writer.js';

/** Short enough that a lease survives two failed renewals. */
const RENEWAL_INTERVAL_MS = SOFT_LEASE_MS / 4;

/**
 * Calls `renew` every 15 seconds while any file is open, and keeps no timer while none is.
 *
 * ```text
 * openFiles$   -1----2------0------1------
 * renewals     -----r---r--------------r--
 * ```
 */
export function renewals<Result>(
  openFiles$: Observable<number>,
  renew: () => ObservableInput<Result>,
  clock: Clock,
): Observable<Result> {
  const renewals$ = interval(RENEWAL_INTERVAL_MS, clock).pipe(exhaustMap(() => renew()));
  return openFiles$.pipe(
    map((count) => count > 0),
    distinctUntilChanged(),
    switchMap((isAnyOpen) => (isAnyOpen ? renewals$ : EMPTY)),
  );
}

/** Keeps a client's open files, and renews all their leases with one call. */
export class LeaseRenewer {
  /** By the handle of their lease. */
  private readonly writers = new Map<string, OutputStream>();
  private readonly openFiles$ = new Subject<number>();

  constructor(private readonly context: ClientContext) {
    renewals(this.openFiles$, () => this.renew(), context.clock).subscribe();
  }

  /** A writer for a file that has just been opened. */
  open(path: string, lease: Lease, by: 'create' | 'append'): OutputStream {
    this.context.closed.throwIfAborted();
    const writer = new OutputStream(this.context, path, lease, by, () => this.remove(lease.handle));
    this.writers.set(lease.handle, writer);
    this.openFiles$.next(this.writers.size);
    return writer;
  }

  async abortAll(): Promise<void> {
    await Promise.all([...this.writers.values()].map((writer) => writer.abort()));
  }

  private async renew(): Promise<void> {
    const handles = [...this.writers.keys()];
    const options = { timeoutMs: RENEWAL_INTERVAL_MS };
    const lostHandles = await this.context.nameNode.renewLease({ handles }, options).catch(ignore);
    if (!lostHandles) return;
    const lost = new Set(lostHandles);
    for (const handle of handles) this.writers.get(handle)?.onRenewal(!lost.has(handle));
  }

  private remove(handle: string): void {
    this.writers.delete(handle);
    this.openFiles$.next(this.writers.size);
  }
}
