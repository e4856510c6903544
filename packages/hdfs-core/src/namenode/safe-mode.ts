import { HowdahError, invariant, type Reporter } from '@howdah/contracts';
import { expiryMs, type HdfsSettings } from '../settings.js';
import type { Uptime } from './uptime.js';

/** While it is on, the namespace is read-only and no replica is copied or deleted. */
export class SafeMode {
  private state: 'starting' | 'manual' | 'off';
  private reason = '';
  private locatedBlocks = 0;
  private thresholdMetMs?: number;
  private saves = 0;
  private failure?: string;

  constructor(
    private readonly totalBlocks: number,
    /** Whether the namespace was formatted just now, so that no DataNode is expected back. */
    private readonly isNew: boolean,
    private readonly settings: HdfsSettings,
    private readonly uptime: Uptime,
    private readonly report: Reporter,
  ) {
    this.state = totalBlocks === 0 ? 'off' : 'starting';
    if (this.isOn) report({ type: 'namenode.safe-mode', isOn: true, reason: this.status });
  }

  get isOn(): boolean {
    return this.state !== 'off' || this.saves > 0 || this.failure !== undefined;
  }

  /** Why it is on, if only an administrator can turn it off. */
  get manualReason(): string | undefined {
    return this.state === 'manual' ? this.reason : undefined;
  }

  /** Whether DataNodes that have not connected since the start may still be alive. */
  get isAwaitingDataNodes(): boolean {
    return !this.isNew && this.uptime.ms < expiryMs(this.settings);
  }

  /** Why it is on, and how it ends; empty when it is off. */
  get status(): string {
    if (this.failure) return this.failure;
    const leave = '`howdah dfsadmin -safemode leave`';
    if (this.state === 'manual') return `${this.reason} It stays on until ${leave}.`;
    if (this.state === 'off') return this.saves > 0 ? 'The image is being saved.' : '';
    return (
      `DataNodes have reported ${this.locatedBlocks} of ${this.totalBlocks} blocks, and ` +
      `${this.neededBlocks} are needed. If the rest are permanently lost, use ${leave}.`
    );
  }

  /**
   * Refuses a change while it is on.
   * @throws `NOT_READY` if it is about to end by itself, else `SAFE_MODE`.
   */
  check(): void {
    if (!this.isOn) return;
    const isEnding = this.isAwaitingDataNodes || this.thresholdMetMs !== undefined;
    const code = this.state === 'starting' && isEnding && !this.failure ? 'NOT_READY' : 'SAFE_MODE';
    throw new HowdahError(code, `The NameNode is in safe mode. ${this.status}`);
  }

  /** Notes that a block has reached the minimum number of replicas, or has fallen below it. */
  countLocated(change: 1 | -1): void {
    this.locatedBlocks += change;
  }

  /** Ends the safe mode that follows a start, once enough blocks have been reported. */
  update(): void {
    if (this.state !== 'starting' || this.failure) return;
    const isMet = this.locatedBlocks >= this.neededBlocks;
    this.thresholdMetMs = isMet ? (this.thresholdMetMs ?? this.uptime.ms) : undefined;
    if (this.thresholdMetMs === undefined) return;
    if (this.uptime.ms - this.thresholdMetMs < this.settings.safeModeExtensionMs) return;
    this.leave(`DataNodes have reported ${this.locatedBlocks} of ${this.totalBlocks} blocks.`);
  }

  /** Turns it on until an administrator turns it off. */
  enter(reason: string): void {
    if (this.state === 'manual') return;
    this.state = 'manual';
    this.reason = reason;
    this.report({ type: 'namenode.safe-mode', isOn: true, reason });
  }

  /** Turns it on permanently, since no change can be stored. */
  fail(failure: string): void {
    this.failure = failure;
  }

  /**
   * Turns it off.
   * @throws `SAFE_MODE` after {@link fail}.
   */
  leave(reason: string): void {
    if (this.failure) this.check();
    if (this.state === 'off') return;
    this.state = 'off';
    this.report({ type: 'namenode.safe-mode', isOn: false, reason });
  }

  /** Keeps it on until {@link saveEnded}, because the namespace must not change while it is saved. */
  saveStarted(): void {
    this.saves++;
  }

  saveEnded(): void {
    invariant(this.saves > 0, 'a save that ends has started');
    this.saves--;
  }

  private get neededBlocks(): number {
    return Math.ceil(this.totalBlocks * this.settings.safeModeThreshold);
  }
}
