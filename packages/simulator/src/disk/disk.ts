import {
  HowdahError,
  type Fault,
  type FaultEvent,
  type Reporter,
  type Storage,
} from '@howdah/contracts';
import { find, type Observable, type Subscription } from 'rxjs';
import type { Life } from '../life.js';
import type { DiskCall, DiskFailure, Drive } from './drive.js';
import { SimulatedStorage } from './simulated-storage.js';

/** What a {@link Disk} needs of its host. */
export interface DiskHost {
  /** The host's present life, or a new one if it is down. */
  life(): Life;
  crash(): void;
  readonly report: Reporter;
}

/**
 * One of a host's disks, and what can go wrong with it. It outlives the host's crashes. A daemon
 * uses it through {@link open}; the rest is for the test, and takes no time.
 *
 * It is strict where the `Storage` port only asks: a second writer on a file, two calls at once on a
 * writer, and renaming, truncating or deleting a file that has one all throw `INVALID_ARGUMENT`.
 */
export class Disk {
  /** Every call, just before and just after its effect. A subscriber may cause any fault on the spot. */
  readonly calls$: Observable<DiskCall>;

  /** A `Host` makes its own. */
  constructor(
    /** Its name on its host, and the `location` of its storage. */
    readonly name: string,
    private readonly drive: Drive,
    private readonly host: DiskHost,
  ) {
    this.calls$ = drive.calls.asObservable();
  }

  /** The disk as a `Storage`, for one process, until the next crash. It starts a host that is down. */
  open(): Storage {
    return new SimulatedStorage(this.name, this.drive, this.host.life());
  }

  /** How many storage calls it has served, over all lives. */
  get callCount(): number {
    return this.drive.callCount;
  }

  /** The name of every file, sorted. */
  files(): string[] {
    return this.drive.volume.names().sort();
  }

  /**
   * A copy of a file's bytes, synced or not.
   * @throws `NOT_FOUND`
   */
  contents(file: string): Uint8Array {
    return this.drive.volume.file(file).bytes.slice();
  }

  /**
   * Crashes the host in the `count`-th storage call from now (1 is the next), just before or just
   * after that call takes effect. Either way it never returns. Unsubscribe to disarm; the
   * subscription is `closed` once the crash has come.
   */
  crashAtCall(count: number, moment: DiskCall['moment'] = 'before'): Subscription {
    if (!Number.isInteger(count) || count < 1) {
      throw new HowdahError('INVALID_ARGUMENT', `Calls are counted from 1, so not ${count}.`);
    }
    const number = this.callCount + count;
    return this.calls$
      .pipe(find((call) => call.number === number && call.moment === moment))
      .subscribe(() => this.host.crash());
  }

  /** Makes calls throw `IO_ERROR` and do nothing: by default all of them, until {@link repair}. */
  fail(failure: DiskFailure = {}): void {
    this.drive.failures.push({ ...failure, timesLeft: failure.times ?? Infinity });
    this.report('fault.injected', 'disk-error');
  }

  /** Undoes {@link fail}. */
  repair(): void {
    this.drive.failures = [];
    this.report('fault.ended', 'disk-error');
  }

  /** Fills it with somebody else's data, until at most `leaveBytes` are free. */
  fill(leaveBytes = 0): void {
    const { volume } = this.drive;
    volume.ballastBytes += Math.max(0, volume.freeBytes - leaveBytes);
    this.report('fault.injected', 'disk-full');
  }

  /** Undoes {@link fill}. */
  makeRoom(): void {
    this.drive.volume.ballastBytes = 0;
    this.report('fault.ended', 'disk-full');
  }

  /** Makes new calls take `factor` times as long. A factor of 1 undoes it. */
  slow(factor: number): void {
    this.drive.slowdown = factor;
    this.report(factor === 1 ? 'fault.ended' : 'fault.injected', 'slow-disk');
  }

  /**
   * Flips one bit of the byte at `offset`, by default a seeded one, and returns that offset.
   * @throws `NOT_FOUND`; `INVALID_ARGUMENT` if the file has no such byte.
   */
  flipBit(file: string, offset?: number): number {
    const { volume, random } = this.drive;
    const { bytes } = volume.file(file);
    offset ??= random.below(bytes.length);
    const byte = bytes[offset];
    if (byte === undefined) {
      const problem = `${file} has ${bytes.length} bytes, so none at offset ${offset}.`;
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    bytes[offset] = byte ^ (1 << random.below(8));
    this.report('fault.injected', 'bit-flip', `${volume.label}/${file}@${offset}`);
    return offset;
  }

  private report(type: FaultEvent['type'], fault: Fault, target = this.drive.volume.label): void {
    this.host.report({ type, fault, target });
  }
}
