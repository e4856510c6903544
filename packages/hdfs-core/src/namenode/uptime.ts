/**
 * How long the NameNode has been running. It advances one tick at a time, however late the tick
 * comes. So after a laptop was suspended, or the NameNode stalled, no node and no lease expires.
 */
export interface Uptime {
  readonly ms: number;
}
