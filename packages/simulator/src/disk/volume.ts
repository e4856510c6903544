import { HowdahError } from '@howdah/contracts';
import type { SeededRandom } from '../random.js';
import { StoredFile } from './stored-file.js';

/** The files on a disk. Every change is instant; a `Drive` adds the delays and the faults. */
export class Volume {
  private readonly files = new Map<string, StoredFile>();
  private usedBytes = 0;

  /** The space that `Disk.fill` has used up. */
  reservedBytes = 0;
  lockHolder?: object;

  constructor(
    /** Such as `node1:data`, for messages. */
    readonly label: string,
    readonly capacityBytes: number,
  ) {}

  get freeBytes(): number {
    return this.capacityBytes - this.usedBytes - this.reservedBytes;
  }

  names(): string[] {
    return [...this.files.keys()];
  }

  /** How many bytes a read of this range would return. */
  readableBytes(name: string, offset: number, length: number): number {
    const sizeBytes = Math.min(length, (this.files.get(name)?.sizeBytes ?? 0) - offset);
    return sizeBytes > 0 ? sizeBytes : 0;
  }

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

  /** Opens a file for its only writer. */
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

  /** Shortens a file, durably. */
  truncate(name: string, sizeBytes: number): void {
    const file = this.idleFile(name);
    if (sizeBytes > file.sizeBytes) {
      const problem = `${name} has ${file.sizeBytes} bytes, so it cannot be truncated to ${sizeBytes}.`;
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

  /** Releases the lock and every open file, as the system does when a process ends. */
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

  /** Some storage adapters allow changes to an open file and others do not, so this one refuses. */
  private idleFile(name: string): StoredFile {
    const file = this.file(name);
    if (!file.hasWriter) return file;
    const problem = `${name} on ${this.label} still has a writer. Close that first.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}
