import type { SeededRandom } from '../random.js';

/** A file's bytes, and how many of them are sure to survive a crash. */
export class StoredFile {
  private buffer = new Uint8Array(0);
  private syncedBytes = 0;

  /** Its length. */
  sizeBytes = 0;
  /** Whether its name is sure to survive a crash. */
  hasDurableName = false;
  /** Whether a writer has it open. */
  hasWriter = false;

  /** Its bytes, not copied. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.sizeBytes);
  }

  /** Adds bytes that a crash may still take. */
  append(data: Uint8Array): void {
    const sizeBytes = this.sizeBytes + data.length;
    if (sizeBytes > this.buffer.length) {
      const larger = new Uint8Array(Math.max(sizeBytes, 2 * this.buffer.length));
      larger.set(this.bytes);
      this.buffer = larger;
    }
    this.buffer.set(data, this.sizeBytes);
    this.sizeBytes = sizeBytes;
  }

  /** Makes it durable as it stands. */
  sync(): void {
    this.syncedBytes = this.sizeBytes;
    this.hasDurableName = true;
  }

  /** Drops, keeps or tears what was not synced, and tells whether the file itself is still there. */
  crash(random: SeededRandom): boolean {
    if (!this.hasDurableName && random.below(2) === 0) return false;
    const tailBytes = this.sizeBytes - this.syncedBytes;
    if (tailBytes > 0) {
      const end = this.syncedBytes + random.pick([0, tailBytes, random.below(tailBytes)]);
      // Some file systems record a new length before they write the bytes, which then read as zeros.
      if (random.below(4) === 0) this.bytes.fill(0, end);
      else this.sizeBytes = end;
    }
    this.sync();
    return true;
  }
}
