import { HowdahError } from '@howdah/contracts';
import { Subject } from 'rxjs';
import type { Incarnation } from '../incarnation.js';
import type { SeededRandom } from '../random.js';
import { Volume } from './volume.js';

/** How large and how fast a simulated disk is. */
export interface DiskOptions {
  /** By default 1 TiB. Only what is written takes memory. */
  readonly capacityBytes?: number;
  /** The minimum and maximum time of a call. By default 0.05 to 0.5. */
  readonly latencyMs?: readonly [number, number];
  /** The same for a call that makes something durable. By default 1 to 8. */
  readonly syncMs?: readonly [number, number];
  /** How fast it reads and writes. By default 200 MB a second. */
  readonly bytesPerSecond?: number;
}

/** A method of `Storage`, or of a `StorageWriter`. */
export type DiskMethod =
  | 'create'
  | 'append'
  | 'read'
  | 'size'
  | 'truncate'
  | 'rename'
  | 'delete'
  | 'list'
  | 'space'
  | 'lock'
  | 'writer.append'
  | 'writer.sync'
  | 'writer.close';

/** A storage call, just before or just after it takes effect. It has not yet returned. */
export interface DiskCall {
  /** Its number on this disk, from 1. */
  readonly number: number;
  readonly method: DiskMethod;
  /** The file, where there is one. For a rename, its old name. */
  readonly file?: string;
  readonly moment: 'before' | 'after';
}

/** Which calls fail. A field that is left out matches every call. */
export interface DiskFailure {
  readonly method?: DiskMethod;
  /** Only calls on this file, or on files whose names match. */
  readonly file?: string | RegExp;
  /** How many calls fail. By default all of them, until `Disk.repair`. */
  readonly times?: number;
}

/** A call to a {@link Drive}. Its size adds to its duration. */
export type Request = Pick<DiskCall, 'method' | 'file'> & { readonly sizeBytes?: number };

const DURABLE_METHODS: ReadonlySet<DiskMethod> = new Set([
  'truncate',
  'rename',
  'delete',
  'writer.sync',
  'writer.close',
]);

/** Adds delays and injected errors to the calls on a {@link Volume}. */
export class Drive {
  readonly volume: Volume;
  readonly calls = new Subject<DiskCall>();
  /** How many calls have reached the moment `before`. */
  callCount = 0;
  /** The active failures, and how many more calls each will fail. */
  failures: (DiskFailure & { timesLeft: number })[] = [];
  /** How many times longer than usual its calls take. */
  slowdown = 1;

  constructor(
    label: string,
    readonly random: SeededRandom,
    private readonly options: DiskOptions,
  ) {
    this.volume = new Volume(label, options.capacityBytes ?? 2 ** 40);
  }

  /**
   * Makes one call. Its `effect` comes halfway through, so a crash meanwhile may fall on either side
   * of it. Calls that overlap take effect in any order.
   */
  perform<T>(incarnation: Incarnation, request: Request, effect: () => T): Promise<T> {
    const { clock } = incarnation;
    const { method, file } = request;
    return new Promise((resolve, reject) => {
      if (incarnation.isOver) return;
      const halfMs = this.durationMs(request) / 2;
      clock.schedule(() => {
        const number = ++this.callCount;
        this.announce({ number, method, file, moment: 'before' });
        if (incarnation.isOver) return;
        let reply: () => void;
        try {
          this.failIfDue(request);
          const result = effect();
          reply = () => resolve(result);
        } catch (error) {
          reply = () => reject(error);
        }
        this.announce({ number, method, file, moment: 'after' });
        clock.schedule(reply, halfMs);
      }, halfMs);
    });
  }

  private announce(call: DiskCall): void {
    if (this.calls.observed) this.calls.next(call);
  }

  private durationMs({ method, sizeBytes = 0 }: Request): number {
    const { latencyMs = [0.05, 0.5], syncMs = [1, 8], bytesPerSecond = 200e6 } = this.options;
    const [min, max] = DURABLE_METHODS.has(method) ? syncMs : latencyMs;
    return (this.random.between(min, max) + (sizeBytes / bytesPerSecond) * 1000) * this.slowdown;
  }

  private failIfDue({ method, file }: Request): void {
    const failure = this.failures.find(
      (rule) =>
        rule.timesLeft > 0 && method === (rule.method ?? method) && matches(rule.file, file),
    );
    if (!failure) return;
    failure.timesLeft--;
    const what = file === undefined ? method : `${method} of ${file}`;
    throw new HowdahError('IO_ERROR', `Input/output error on ${this.volume.label}, in ${what}.`);
  }
}

function matches(pattern: string | RegExp | undefined, file: string | undefined): boolean {
  if (pattern instanceof RegExp) return file !== undefined && file.search(pattern) >= 0;
  return pattern === undefined || pattern === file;
}
