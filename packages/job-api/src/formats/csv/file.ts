import type { Configuration } from '@howdah/contracts';
import type { InputFile } from '../input-format.js';
import { lineDecoder, type LineField } from '../lines.js';
import { TextFile } from '../text-file.js';
import { readRows, type Dialect, type Row } from './rows.js';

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
    this.decode = lineDecoder(text.encoding);
  }

  /**
   * Looks at the top of a file for its encoding.
   * @throws `CORRUPT_DATA` if it is not text.
   */
  static async open(file: InputFile): Promise<CsvFile> {
    return new CsvFile(await TextFile.inspect(file), file.conf);
  }

  /** The rows from `offset` on, where one must start. */
  rowsFrom(offset: number, dialect: Dialect): AsyncIterable<Row[]> {
    return readRows(this.text.contentFrom(offset), dialect, offset);
  }

  /**
   * A row as text.
   * @throws `BAD_RECORD` if it is not in the file's encoding.
   */
  textOf({ bytes, offset }: Row): string {
    return this.decode(bytes, 0, bytes.length, offset);
  }
}
