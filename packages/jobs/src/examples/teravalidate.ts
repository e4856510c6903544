import { bytesInput, defineJob } from '@howdah/job-api';

/** What one map has seen of its split. */
interface Run {
  readonly file: string;
  readonly first: Uint8Array;
  last: Uint8Array;
  rows: number;
  /** The sum of the rows' hashes, which their order does not change. */
  checksum: number;
}

function isInOrder(a: Uint8Array, b: Uint8Array): boolean {
  const at = a.findIndex((byte, i) => byte !== b[i]);
  return at < 0 || (a[at] ?? -1) < (b[at] ?? -1);
}

function hash(row: Uint8Array): number {
  return row.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
}

let run: Run | undefined;

/**
 * Fails unless the files, in the order of their names, are sorted as a whole. Each map checks its own
 * split, and one reducer checks the boundaries between them.
 */
export default defineJob({
  input: bytesInput,
  map(_offset, row, { inputFile = '' }) {
    run ??= { file: inputFile, first: row, last: row, rows: 0, checksum: 0 };
    if (!isInOrder(run.last, row)) throw new Error('This row belongs before the one above it.');
    run.last = row;
    run.rows++;
    run.checksum = (run.checksum + hash(row)) >>> 0;
    return [];
  },
  cleanupMap: ({ split }) => (run && split ? [[[run.file, split.offset], run]] : []),
  partition: () => 0,
  group: () => 0,
  *reduce(_place, runs) {
    let [rows, checksum] = [0, 0];
    let before: Run | undefined;
    for (const next of runs) {
      if (before && !isInOrder(before.last, next.first))
        throw new Error(`Rows of ${next.file} belong before the end of ${before.file}.`);
      rows += next.rows;
      checksum = (checksum + next.checksum) >>> 0;
      before = next;
    }
    yield ['rows', rows];
    yield ['checksum', checksum];
  },
});
