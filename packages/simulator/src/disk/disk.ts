import {
  HowdahError,
  type Fault,
  type FaultEvent,
  type Reporter,
  type Storage,
} from '@howdah/contracts';
import { find, type Observable, type Subscription } from 'rxjs';
import type { Incarnation } from '../incarnation.js';
import type { DiskCall, DiskFailure, Drive } from './drive.js';
import { SimulatedStorage } from './simulated-storage.js';

/** What a {@link Disk} needs of its host. */
export interface DiskHost {
  /** The host's current incarnation. Calling this starts a host that is down. */
  incarnation(): Incarnation;
  crash(): void;
  readonly report: Reporter;
}

/**
 * A simulated disk, with methods that inject faults. Its files remain when the host crashes, apart
 * from data that was not synced. A daemon uses it through {@link open}. The other methods are for
 * the test, and take no virtual time.
 *
 * ```text
 * daemon ── open() ──> Storage ── delay, injected errors ──> files: [ synced | not synced ]
 * test ──── fail, fill, slow, flipBit, crashAtCall ────┘                       ^ a crash may lose this
 * ```
 *
 * It enforces rules that the `Storage` port only states. These all throw `INVALID_ARGUMENT`: a
 * second writer on a file, two calls at once on a writer, and renaming, truncating or deleting a
 * file that has a writer.
 *
 * @example
 * ```ts
 * const sim = new Simulation(1);
 * const disk = sim.host('node1').disk();
 * const file = await sim.run(disk.open().create('edits'));
 * disk.fail({ method: 'writer.sync', times: 1 });
 * await sim.run(file.sync()).catch((error) => console.log(error.code)); // IO_ERROR
 * ```
 *
 * @see [The simulator](manual:simulator#hosts-disks-and-the-network)
 * @see [The storage spec](manual:spec/storage)
 */
export class Disk {
  /**
   * Emits each call twice: just before and just after its effect. A subscriber may inject a fault.
   */
  readonly calls$: Observable<DiskCall>;

  /** Use `Host.disk` to get one. */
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
    return new SimulatedStorage(this.name, this.drive, this.host.incarnation());
  }

  /** How many storage calls it has served, counting those before a crash. */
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
   * after that call takes effect. Either way it never returns. Unsubscribe to cancel. The
   * subscription is `closed` once the crash has happened.
   */
  crashAtCall(count: number, moment: DiskCall['moment'] = 'before'): Subscription {
    if (!Number.isInteger(count) || count < 1) {
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `Calls are counted from 1, but the count is ${count}.`,
      );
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

  /** Uses up free space until at most `leaveBytes` are left, as another program's files would. */
  fill(leaveBytes = 0): void {
    const { volume } = this.drive;
    volume.reservedBytes += Math.max(0, volume.freeBytes - leaveBytes);
    this.report('fault.injected', 'disk-full');
  }

  /** Undoes {@link fill}. */
  makeRoom(): void {
    this.drive.volume.reservedBytes = 0;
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
      const problem = `${file} has ${bytes.length} bytes, so offset ${offset} is out of range.`;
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
