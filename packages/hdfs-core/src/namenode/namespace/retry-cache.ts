/** Past this many clients, the half that has been idle for longest is forgotten. */
const MAX_CLIENTS = 40_000;

/** A client, the number of its call, and the oldest call that it still waits for. */
export type LoggedCall = readonly [client: string, id: number, oldestPending: number];

/** A client, its oldest pending call, and the later calls that have been applied. */
export type RetryCacheEntry = readonly [client: string, oldestPending: number, applied: number[]];

/**
 * Which calls have been applied, as in Hadoop's retry cache. A client that lost a reply sends
 * its call again, perhaps to a restarted NameNode. So the cache is part of the namespace, and is
 * stored in the edit log and the image.
 */
export class RetryCache {
  private readonly clients = new Map<string, RetryCacheEntry>();

  /** Whether the client has had its answer to the call, so that this is a late duplicate. */
  isAnswered([client, id]: LoggedCall): boolean {
    return id < (this.clients.get(client)?.[1] ?? 0);
  }

  /** Whether the call must not be applied now: it has been, or is no longer wanted. */
  has(call: LoggedCall): boolean {
    return this.isAnswered(call) || this.clients.get(call[0])?.[2].includes(call[1]) === true;
  }

  /** Records a call, and forgets those whose answers have arrived. */
  add([client, id, oldestPending]: LoggedCall): void {
    const [, known = 0, applied = []] = this.clients.get(client) ?? [];
    const oldest = Math.max(known, oldestPending);
    this.restore([client, oldest, [...applied.filter((other) => other >= oldest), id]]);
  }

  /** Adds an entry, as the most recent. */
  restore(entry: RetryCacheEntry): void {
    this.clients.delete(entry[0]);
    this.clients.set(entry[0], entry);
    if (this.clients.size <= MAX_CLIENTS) return;
    for (const client of [...this.clients.keys()].slice(0, MAX_CLIENTS / 2)) {
      this.clients.delete(client);
    }
  }

  /** Every entry, the oldest first. */
  entries(): Iterable<RetryCacheEntry> {
    return this.clients.values();
  }
}
