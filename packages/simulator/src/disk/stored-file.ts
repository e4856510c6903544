import type { SeededRandom } from '../random.js';

/** A file's bytes, and how many of them are sure to survive a crash. */
export class StoredFile {
  private buffer = new Uint8Array(0);
  private syncedBytes = 0;

  sizeBytes = 0;
  /** Whether its name is sure to survive a crash. */
  hasDurableName = false;
  hasWriter = false;

  /** Its bytes, not copied. */
  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.sizeBytes);
  }

  /** Adds bytes, which a crash can lose until they are synced. */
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

  /** Makes the name and the current bytes durable. */
  sync(): void {
    this.syncedBytes = this.sizeBytes;
    this.hasDurableName = true;
  }

  /**
   * Keeps all, part or none of the bytes that were not synced. Returns whether the file survives.
   */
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
