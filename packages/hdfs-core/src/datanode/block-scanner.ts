import { HowdahError, type Clock } from '@howdah/contracts';
import { Signal, sleep } from '@howdah/flow';
import { ignore } from '../common/mutex.js';
import { WorkQueue } from '../common/work-queue.js';
import type { HdfsSettings } from '../settings.js';
import type { ReplicaStore } from './replica-store.js';

/** The shortest time from the start of one round to the start of the next. */
const MIN_PERIOD_MS = 30_000;
/** A DataNode that nobody has read or written for this long is idle. */
const IDLE_AFTER_MS = 3_600_000;
/** An idle DataNode rests so long between rounds that it averages this. */
const IDLE_BYTES_PER_SECOND = 1024 * 1024;
/** What opening a replica costs, however small it is. */
const OPENING_BYTES = 128 * 1024;
const MIN_PAUSE_MS = 50;
/** For this long after a client's packet, the scanner gives way, by going so many times slower. */
const BUSY_MS = 100;
const BUSY_SLOWDOWN = 8;

/** Rereads every replica, round after round, to find the damage that no reader has met. */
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

  /** Notes that a packet is passing. That keeps the rounds frequent, but slows them for now. */
  noteUse(): void {
    this.usedAtMs = this.clock.now();
  }

  /** Has one replica checked and reported at once. */
  suspect(id: number): void {
    this.suspects.add(id);
    this.suspected.notify();
  }

  /** Works until `stop` is aborted. */
  async run(stop: AbortSignal): Promise<void> {
    await Promise.allSettled([this.checkSuspects(stop), this.goRounds(stop)]);
  }

  private async checkSuspects(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      await this.suspected.until(() => this.suspects.size > 0, stop);
      const id = this.suspects.take(1)[0]!;
      await this.store.verify(id).catch(ignore);
      this.store.onChange(id);
    }
  }

  private async goRounds(stop: AbortSignal): Promise<void> {
    const { clock, settings } = this;
    if (settings.scanBytesPerSecond === 0) return;
    // The first round comes soon, as damage may have been done while the DataNode was down.
    await sleep(clock, MIN_PERIOD_MS / 6, stop);
    while (!stop.aborted) {
      const startMs = clock.now();
      const costBytes = await this.goRound(stop);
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

  /** Checks every replica at the configured speed, and returns what that cost. */
  private async goRound(stop: AbortSignal): Promise<number> {
    const { clock, settings, store } = this;
    let costBytes = 0;
    let dueMs = clock.now();
    const pace = async (sizeBytes: number): Promise<void> => {
      if (stop.aborted) throw new HowdahError('CANCELLED', 'The DataNode is stopping.');
      costBytes += sizeBytes;
      const slowdown = clock.now() - this.usedAtMs < BUSY_MS ? BUSY_SLOWDOWN : 1;
      const takesMs = (slowdown * 1000 * sizeBytes) / settings.scanBytesPerSecond;
      // Time lost to a stall is not made up in a burst.
      dueMs = Math.max(dueMs, clock.now() - 1000) + takesMs;
      if (dueMs - clock.now() >= MIN_PAUSE_MS) await sleep(clock, dueMs - clock.now(), stop);
    };
    for (const id of store.ids) {
      await pace(OPENING_BYTES);
      await store.verify(id, pace);
    }
    return costBytes;
  }
}
