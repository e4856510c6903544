import type { Configuration, FileSplit } from '@howdah/contracts';
import type { ByteSlice } from '@howdah/io';

/** How files become records. */
export interface InputFormat<K, V> {
  /**
   * Whether several maps may each read a part of this file. It is asked before the job is
   * submitted, so it is also the place to throw for a bad configuration.
   */
  isSplittable(path: string, conf: Configuration): boolean;
  /**
   * Looks at the top of a file before the job is submitted. It throws `CORRUPT_DATA` to refuse the
   * file, and may forbid a split that `isSplittable` has allowed. Of many small files, it sees only some.
   */
  inspect?(file: InputFile): Promise<{ readonly isSplittable: boolean }>;
  /**
   * For a format whose records can be found only from the top of a file: the offsets, in rising order
   * and above 0, at which splits start. It runs in the client, and takes the place of `isSplittable`.
   */
  splitOffsets?(file: FileToSplit): AsyncIterable<number>;
  /** For a format whose files are folders: given the names in a folder, the only one to read. */
  fileOfFolder?(names: readonly string[]): string | undefined;
  /** For a format that reads no files: its splits, in whatever unit its records' offsets have. */
  madeUpSplits?(): readonly { readonly offset: number; readonly sizeBytes: number }[];
  /** The records that start in a split. All of a file's splits together give each record once. */
  read(input: SplitInput): AsyncIterable<RecordBatch<K, V>>;
}

/** A file of a job's input. */
export interface InputFile {
  /** Its path. */
  readonly path: string;
  /** Which of the job's named inputs it belongs to, if it has several. */
  readonly inputName?: string;
  /** The job's configuration. */
  readonly conf: Configuration;
  /** Its bytes from `offset` on. */
  bytesFrom(offset: number): AsyncIterable<Uint8Array>;
}

/** A file that an {@link InputFormat} cuts for itself. */
export interface FileToSplit extends InputFile {
  /** Its length. */
  readonly sizeBytes: number;
  /** The size of split that its blocks and the configuration call for. */
  readonly splitBytes: number;
}

/** What an {@link InputFormat} reads from. */
export interface SplitInput {
  /** The part of the file to read. Its last record may run past the end. */
  readonly split: FileSplit;
  /** The job's configuration. */
  readonly conf: Configuration;
  /** The file's bytes from `offset` on. Leave the loop when there are enough. */
  bytesFrom(offset: number): AsyncIterable<Uint8Array>;
  /** Reports a record that was left out on purpose. */
  skipped(offset: number): void;
}

/** Some records, decoded only when asked for. Waiting happens between batches, not records. */
export interface RecordBatch<K, V> {
  /** How many records. */
  readonly length: number;
  /** The key of record `index`. */
  key(index: number): K;
  /** The value of record `index`. */
  value(index: number): V;
  /** Where record `index` starts in its file, or in a compressed file's contents. */
  offset(index: number): number;
  /** Record `index` as it was stored, to show in a message. It never throws. */
  raw(index: number): unknown;
  /** Set where `raw` is in a binary encoding. A message then shows the key and the value instead. */
  readonly isBinary?: boolean;
  /** Optional, where values are rows of a table: the names of their columns, to show beside `raw`. */
  readonly columns?: string;
  /** Optional, where keys are bytes: a key where it lies, good until the next is asked for. */
  keySlice?(index: number): ByteSlice;
  /** The same for a value. */
  valueSlice?(index: number): ByteSlice;
}
