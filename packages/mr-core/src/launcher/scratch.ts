/** One attempt's private files. Nothing here needs to survive a crash. */
export interface Scratch {
  /** Creates an empty file, in place of any with that name. */
  create(name: string): Promise<ScratchWriter>;
  /**
   * Opens a closed file. Reading is synchronous, because a reducer's `for...of` over a key's values
   * cannot wait, and those values may be more than memory holds.
   * @throws `NOT_FOUND`
   */
  open(name: string): ScratchReader;
  /** Renames a closed file. */
  rename(from: string, to: string): Promise<void>;
  /** Removes a closed file. */
  delete(name: string): Promise<void>;
  /** Removes every file but those in `keep`, and closes any that were left open. */
  clear(keep?: readonly string[]): Promise<void>;
}

/** A file of a {@link Scratch} that is being written. The caller awaits each call before the next. */
export interface ScratchWriter {
  /** Adds bytes. The caller may reuse `data` afterwards. */
  write(data: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

/** An open file of a {@link Scratch}. */
export interface ScratchReader {
  /**
   * Fills `into` with the bytes from `offset` on.
   * @throws `CORRUPT_DATA` if the file ends first.
   */
  read(into: Uint8Array, offset: number): void;
  /** May be called more than once. */
  close(): void;
}
