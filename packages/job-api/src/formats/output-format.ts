import type { Configuration, FileWriter } from '@howdah/contracts';
import type { ByteSlice, Codec } from '@howdah/io';

/** How pairs become files. */
export interface OutputFormat {
  /** Runs before the job is submitted, and throws to refuse a bad configuration. */
  check?(conf: Configuration): void;
  /** Starts one task's output. */
  open(output: TaskOutput): Promise<RecordWriter>;
}

/** What an {@link OutputFormat} writes to. */
export interface TaskOutput {
  /** The task's name for its output, such as `part-r-00000`. */
  readonly name: string;
  /** The job's configuration. */
  readonly conf: Configuration;
  /** The codecs of the pairs. */
  readonly codecs: { readonly key: Codec<unknown>; readonly value: Codec<unknown> };
  /** Makes a file, which shows in the job's output only once the whole job has succeeded. */
  create(name: string): Promise<FileWriter>;
}

/**
 * Takes pairs one at a time without waiting, which a promise for each would make slow. In return,
 * its caller awaits `drain()` whenever `isFull` is set.
 */
export interface Collector {
  /** Takes a pair. The caller may change either part afterwards. */
  collect(key: unknown, value: unknown): void;
  /** Optional, and faster: as `collect` of two `Uint8Array`s with these bytes. */
  collectBytes?(key: ByteSlice, value: ByteSlice): void;
  /** Optional, and faster: as `collect` of what the output's codecs read from these bytes. */
  collectStored?(key: ByteSlice, value: ByteSlice): void;
  /** Whether `drain` must come before the next pair. */
  readonly isFull: boolean;
  /** Makes room. */
  drain(): Promise<void>;
  /** Optional: frees what memory it can, since a very long record is about to be mapped. */
  releaseMemory?(): Promise<void>;
}

/** One task's output, being written. */
export interface RecordWriter extends Collector {
  /** Writes what is left, and closes its files. */
  close(): Promise<void>;
}
