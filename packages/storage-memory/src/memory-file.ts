/** The bytes of one file, and how many of them would survive a crash. */
export class MemoryFile {
  sizeBytes = 0;
  /** Its length at the last sync. Until the first, a crash loses even its name. */
  syncedBytes?: number;
  private buffer = new Uint8Array(0);

  /** Copies `data` to the end. */
  append(data: Uint8Array): void {
    const sizeBytes = this.sizeBytes + data.length;
    if (sizeBytes > this.buffer.length) {
      // Doubling keeps the cost of all appends in proportion to the bytes appended.
      const larger = new Uint8Array(Math.max(sizeBytes, 2 * this.buffer.length));
      larger.set(this.buffer.subarray(0, this.sizeBytes));
      this.buffer = larger;
    }
    this.buffer.set(data, this.sizeBytes);
    this.sizeBytes = sizeBytes;
  }

  /** A copy of as much of the range as the file holds. */
  read(offset: number, length: number): Uint8Array {
    return this.buffer.slice(offset, Math.min(offset + length, this.sizeBytes));
  }

  /** Makes all its bytes survive a crash. */
  sync(): void {
    this.syncedBytes = this.sizeBytes;
  }

  /** Shortens it. A crash does not undo that. */
  truncate(sizeBytes: number): void {
    this.sizeBytes = sizeBytes;
    this.sync();
  }
}
