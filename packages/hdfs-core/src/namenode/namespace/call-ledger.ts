/** Past this many clients, the half that has been quiet for longest is forgotten. */
const MAX_CLIENTS = 40_000;

/** A client, the number of its call, and the oldest call that it still waits for. */
export type LoggedCall = readonly [client: string, id: number, oldestPending: number];

/** A client, its oldest pending call, and the later calls that have been applied. */
export type LedgerEntry = readonly [client: string, oldestPending: number, applied: number[]];

/**
 * Which calls have been applied. A client that lost an answer sends its call again, perhaps to a
 * restarted NameNode; so the ledger is part of the namespace, in the edit log and the image.
 */
export class CallLedger {
  private readonly clients = new Map<string, LedgerEntry>();

  /** Whether the client has had its answer to the call, so that this is a stray copy. */
  isAnswered([client, id]: LoggedCall): boolean {
    return id < (this.clients.get(client)?.[1] ?? 0);
  }

  /** Whether the call must not be applied now: it has been, or is no longer wanted. */
  has(call: LoggedCall): boolean {
    return this.isAnswered(call) || this.clients.get(call[0])?.[2].includes(call[1]) === true;
  }

  /** Notes a call, and forgets those whose answers have arrived. */
  add([client, id, oldestPending]: LoggedCall): void {
    const [, known = 0, applied = []] = this.clients.get(client) ?? [];
    const oldest = Math.max(known, oldestPending);
    this.restore([client, oldest, [...applied.filter((other) => other >= oldest), id]]);
  }

  /** Takes in an entry, as the most recent. */
  restore(entry: LedgerEntry): void {
    this.clients.delete(entry[0]);
    this.clients.set(entry[0], entry);
    if (this.clients.size <= MAX_CLIENTS) return;
    for (const client of [...this.clients.keys()].slice(0, MAX_CLIENTS / 2)) {
      this.clients.delete(client);
    }
  }

  /** Every entry, the oldest first. */
  entries(): Iterable<LedgerEntry> {
    return this.clients.values();
  }
}
