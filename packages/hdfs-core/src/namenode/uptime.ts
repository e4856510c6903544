/**
 * How long the NameNode has been awake. It moves one tick at a time, however late the tick comes;
 * so a laptop that was suspended, or a NameNode that stalled, finds no node dead and no lease over.
 */
export interface Uptime {
  /** Milliseconds since the start. */
  readonly ms: number;
}
