import { HowdahError } from '@howdah/contracts';
import type { SeededRandom } from '../random.js';
import { StoredFile } from './stored-file.js';

/** What is on a disk. Every change is instant: time and faults are added around it. */
export class Volume {
  private readonly files = new Map<string, StoredFile>();
  private usedBytes = 0;

  /** The room that somebody else's data takes. */
  ballastBytes = 0;
  /** Who holds its lock. */
  lockHolder?: object;

  constructor(
    /** Such as `node1:data`, for messages. */
    readonly label: string,
    readonly capacityBytes: number,
  ) {}

  /** What can still be written. */
  get freeBytes(): number {
    return this.capacityBytes - this.usedBytes - this.ballastBytes;
  }

  /** The name of every file. */
  names(): string[] {
    return [...this.files.keys()];
  }

  /** How many bytes a read of this range would bring. */
  readableBytes(name: string, offset: number, length: number): number {
    const sizeBytes = Math.min(length, (this.files.get(name)?.sizeBytes ?? 0) - offset);
    return sizeBytes > 0 ? sizeBytes : 0;
  }

  /** The file called `name`. */
  file(name: string): StoredFile {
    const file = this.files.get(name);
    if (!file) throw new HowdahError('NOT_FOUND', `${this.label} has no file called ${name}.`);
    return file;
  }

  /** Makes an empty file, with a writer. */
  create(name: string): StoredFile {
    if (this.files.has(name)) {
      throw new HowdahError('ALREADY_EXISTS', `${this.label} already has a file called ${name}.`);
    }
    this.files.set(name, new StoredFile());
    return this.open(name);
  }

  /** Gives a file its one writer. */
  open(name: string): StoredFile {
    const file = this.idleFile(name);
    file.hasWriter = true;
    return file;
  }

  /** Writes as much as fits. */
  append(file: StoredFile, data: Uint8Array): void {
    const fitting = data.subarray(0, this.freeBytes);
    file.append(fitting);
    this.usedBytes += fitting.length;
    if (fitting.length < data.length) {
      throw new HowdahError('STORAGE_FULL', `${this.label} is full.`);
    }
  }

  /** Cuts a file down, durably. */
  truncate(name: string, sizeBytes: number): void {
    const file = this.idleFile(name);
    if (sizeBytes > file.sizeBytes) {
      const problem = `${name} has ${file.sizeBytes} bytes, so it cannot be cut to ${sizeBytes}.`;
      throw new HowdahError('INVALID_ARGUMENT', problem);
    }
    this.usedBytes -= file.sizeBytes - sizeBytes;
    file.sizeBytes = sizeBytes;
    file.sync();
  }

  /** Renames a file, durably. That does not sync its bytes. */
  rename(from: string, to: string): void {
    const file = this.idleFile(from);
    if (from !== to) this.delete(to);
    this.files.delete(from);
    this.files.set(to, file);
    file.hasDurableName = true;
  }

  /** Removes a file, if it exists. */
  delete(name: string): void {
    if (!this.files.has(name)) return;
    this.usedBytes -= this.idleFile(name).sizeBytes;
    this.files.delete(name);
  }

  /** Frees the lock and every file, as the death of their processes does. */
  release(): void {
    this.lockHolder = undefined;
    for (const file of this.files.values()) file.hasWriter = false;
  }

  /** Loses some of what was not synced. */
  crash(random: SeededRandom): void {
    this.usedBytes = 0;
    for (const [name, file] of this.files) {
      if (file.crash(random)) this.usedBytes += file.sizeBytes;
      else this.files.delete(name);
    }
  }

  /** A real disk might let this slip, and another adapter not: so the simulation says it aloud. */
  private idleFile(name: string): StoredFile {
    const file = this.file(name);
    if (!file.hasWriter) return file;
    const problem = `${name} on ${this.label} still has a writer. Close that first.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}
