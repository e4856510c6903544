/*
 * A replica is two files. `blk_<id>` holds the bytes. `blk_<id>.meta` holds a record for each flush:
 *
 *   | generation | length | bytes per chunk | first chunk | CRC-32 of that chunk and each later one |
 *         8           8            4               4
 *
 * A record is written once the bytes that it covers are on disk, and nothing is ever overwritten.
 * So after a crash the last whole record says what the replica is, and later bytes do not count.
 */
import { CHECKSUM_BYTES, viewOf } from '@howdah/io';
import { findRecords, toRecord, type ReadableFiles } from '../common/records.js';

const FIELDS_BYTES = 24;

/** The names of a replica's two files. */
export interface ReplicaFiles {
  readonly data: string;
  /** The stamp, the length and the checksums. */
  readonly meta: string;
}

/** The files of a replica, or of a copy that is still arriving. */
export function filesOf(id: number, prefix: 'blk' | 'tmp' = 'blk'): ReplicaFiles {
  return { data: `${prefix}_${id}`, meta: `${prefix}_${id}.meta` };
}

/** A replica's stamp, length and checksums. */
export class ReplicaMeta {
  /** How many bytes the checksums cover. */
  sizeBytes = 0;
  /** Where the last whole record in the file ends. */
  storedBytes = 0;
  private sums = new Uint8Array(0);

  constructor(
    public generation: number,
    /** How many bytes each checksum covers. */
    public chunkBytes: number,
  ) {}

  /** What a meta file says. With no whole record, that is an empty replica of generation 0. */
  static async load(storage: ReadableFiles, name: string): Promise<ReplicaMeta> {
    const meta = new ReplicaMeta(0, 1);
    for await (const { offset, end, payload } of findRecords(storage, name)) {
      if (offset !== meta.storedBytes) break;
      const fields = viewOf(payload);
      meta.generation = fields.getFloat64(0);
      meta.sizeBytes = fields.getFloat64(8);
      meta.chunkBytes = fields.getUint32(16);
      meta.setChecksums(fields.getUint32(20) * meta.chunkBytes, payload.subarray(FIELDS_BYTES));
      meta.storedBytes = end;
    }
    return meta;
  }

  /** The checksums of the chunks that overlap bytes `start` to `end`. */
  checksums(start: number, end: number): Uint8Array {
    const last = Math.ceil(end / this.chunkBytes);
    return this.sums.subarray(this.chunkAt(start) * CHECKSUM_BYTES, last * CHECKSUM_BYTES);
  }

  /** Sets the checksums of the chunk that holds `offset`, and of those after it. */
  setChecksums(offset: number, checksums: Uint8Array): void {
    const at = this.chunkAt(offset) * CHECKSUM_BYTES;
    if (at + checksums.length > this.sums.length) {
      const grown = new Uint8Array(Math.max(at + checksums.length, 2 * this.sums.length));
      grown.set(this.sums);
      this.sums = grown;
    }
    this.sums.set(checksums, at);
  }

  /** The record that brings the file up to date, if it already covers the bytes before `since`. */
  recordSince(since: number): Uint8Array {
    const checksums = this.checksums(since, this.sizeBytes);
    const payload = new Uint8Array(FIELDS_BYTES + checksums.length);
    const fields = viewOf(payload);
    fields.setFloat64(0, this.generation);
    fields.setFloat64(8, this.sizeBytes);
    fields.setUint32(16, this.chunkBytes);
    fields.setUint32(20, this.chunkAt(since));
    payload.set(checksums, FIELDS_BYTES);
    return toRecord(payload);
  }

  private chunkAt(offset: number): number {
    return Math.floor(offset / this.chunkBytes);
  }
}
