import type { Configuration } from '@howdah/contracts';
import type { InputFile } from '../input-format.js';
import { batchDecoder, type LineField } from '../lines.js';
import { TextFile } from '../text-file.js';
import { readRows, type Dialect, type RowBatch } from './rows.js';

/** A file to read as CSV, which may be compressed and in any encoding. */
export class CsvFile {
  /** Whether it can be read from the middle. */
  readonly isSplittable: boolean;
  private readonly decode: LineField<string>;

  private constructor(
    private readonly text: TextFile,
    /** The job's configuration, overridden by the format's own options. */
    readonly conf: Configuration,
  ) {
    this.isSplittable = text.isSplittable;
    this.decode = batchDecoder(text.encoding);
  }

  /**
   * Looks at the top of a file for its encoding.
   * @throws `CORRUPT_DATA` if it is not text.
   */
  static async open(file: InputFile): Promise<CsvFile> {
    return new CsvFile(await TextFile.inspect(file), file.conf);
  }

  /** The rows from `offset` on, where one must start. `firstWanted` is that of {@link readRows}. */
  rowsFrom(offset: number, dialect: Dialect, firstWanted?: () => number): AsyncIterable<RowBatch> {
    return readRows(this.text.contentFrom(offset), dialect, offset, firstWanted);
  }

  /**
   * Row `index` of a batch, as text.
   * @throws `BAD_RECORD` if it is not in the file's encoding.
   */
  textOf({ bytes, starts, ends, offsets }: RowBatch, index: number): string {
    return this.decode(bytes, starts[index]!, ends[index]!, offsets[index]!);
  }
}
