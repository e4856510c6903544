import { HowdahError, type Clock } from '@howdah/contracts';
import { ignore, Signal, sleep } from '@howdah/flow';
import { WorkQueue } from '../common/work-queue.js';
import type { HdfsSettings } from '../settings.js';
import type { ReplicaStore } from './replica-store.js';

/** The shortest time from the start of one round to the start of the next. */
const MIN_PERIOD_MS = 30_000;
/** A DataNode that nobody has read or written for this long is idle. */
const IDLE_AFTER_MS = 3_600_000;
/** An idle DataNode waits so long between rounds that its average speed is this. */
const IDLE_BYTES_PER_SECOND = 1024 * 1024;
/** Opening a replica counts as reading this much, however small it is. */
const OPENING_BYTES = 128 * 1024;
const MIN_PAUSE_MS = 50;
/** For this long after a client's packet, the scanner runs `BUSY_SLOWDOWN` times slower. */
const BUSY_MS = 100;
const BUSY_SLOWDOWN = 8;

/** Rereads every replica, round after round, to find damage before a reader does. */
export class BlockScanner {
  private readonly suspects = new WorkQueue<number>();
  private readonly suspected = new Signal();
  private usedAtMs: number;

  constructor(
    private readonly store: ReplicaStore,
    private readonly settings: HdfsSettings,
    private readonly clock: Clock,
  ) {
    this.usedAtMs = clock.now();
  }

  /** Notes that a client is reading or writing. That keeps the rounds frequent, but slows them for now. */
  noteUse(): void {
    this.usedAtMs = this.clock.now();
  }

  /** Checks one replica at once, and reports it to the NameNode. */
  suspect(id: number): void {
    this.suspects.add(id);
    this.suspected.notify();
  }

  /** Works until `stop` is aborted. */
  async run(stop: AbortSignal): Promise<void> {
    await Promise.allSettled([this.checkSuspects(stop), this.scanRepeatedly(stop)]);
  }

  private async checkSuspects(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      await this.suspected.until(() => this.suspects.size > 0, stop);
      for (const id of this.suspects.take(1)) {
        await this.store.verify(id).catch(ignore);
        this.store.onChange(id);
      }
    }
  }

  private async scanRepeatedly(stop: AbortSignal): Promise<void> {
    const { clock, settings } = this;
    if (settings.scanBytesPerSecond === 0) return;
    // The first round comes soon, as damage may have been done while the DataNode was down.
    await sleep(clock, MIN_PERIOD_MS / 6, stop);
    while (!stop.aborted) {
      const startMs = clock.now();
      const costBytes = await this.scanAll(stop);
      const idlePeriodMs = Math.min(
        (1000 * costBytes) / IDLE_BYTES_PER_SECOND,
        settings.scanPeriodHours * 3_600_000,
      );
      const isIdle = (): boolean => clock.now() - this.usedAtMs > IDLE_AFTER_MS;
      await sleep(clock, Math.max(0, MIN_PERIOD_MS - Math.abs(clock.now() - startMs)), stop);
      while (!stop.aborted && isIdle() && clock.now() < startMs + idlePeriodMs) {
        await sleep(clock, MIN_PERIOD_MS, stop);
      }
    }
  }

  /** Checks every replica at the configured speed, and returns how many bytes that counted as. */
  private async scanAll(stop: AbortSignal): Promise<number> {
    const { clock, settings, store } = this;
    let costBytes = 0;
    let dueMs = clock.now();
    const throttle = async (sizeBytes: number): Promise<void> => {
      if (stop.aborted) throw new HowdahError('CANCELLED', 'The DataNode is stopping.');
      costBytes += sizeBytes;
      const slowdown = clock.now() - this.usedAtMs < BUSY_MS ? BUSY_SLOWDOWN : 1;
      const takesMs = (slowdown * 1000 * sizeBytes) / settings.scanBytesPerSecond;
      // After a long pause, the scanner does not catch up in a burst.
      dueMs = Math.max(dueMs, clock.now() - 1000) + takesMs;
      if (dueMs - clock.now() >= MIN_PAUSE_MS) await sleep(clock, dueMs - clock.now(), stop);
    };
    for (const id of store.ids) {
      await throttle(OPENING_BYTES);
      await store.verify(id, throttle);
    }
    return costBytes;
  }
}
