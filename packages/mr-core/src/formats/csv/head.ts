/* The top of a CSV file, which every split reads: how it is written, and where its rows begin. */
import { HowdahError, messageOf, type Configuration } from '@howdah/contracts';
import { lineDecoder, plainBytes } from '../lines.js';
import { formatSettings, readFormatSettings } from '../settings.js';
import { readRows, type Dialect, type Row } from './rows.js';

const SEPARATORS = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'vertical bars' };

/** A file to read as CSV. */
export interface CsvFile {
  /** Its path. */
  readonly path: string;
  /** The job's configuration, with the format's own options laid over it. */
  readonly conf: Configuration;
  /** Its bytes from `offset` on. */
  bytesFrom(offset: number): AsyncIterable<Uint8Array>;
}

/** The first row that is not to be skipped. */
export interface Head {
  /** How the file is written. */
  readonly dialect: Dialect;
  /** Where the row starts. */
  readonly offset: number;
  /** The row. */
  readonly text: string;
}

/**
 * Reads the top of a file; `undefined` if it has no rows.
 * @throws `BAD_RECORD` if it seems to use another separator than `usual`, and none was named.
 */
export async function readHead(
  file: CsvFile,
  usual: string,
  hasHeader: boolean,
): Promise<Head | undefined> {
  const { csvSeparator, csvQuoting: quoting, csvSkipRows } = readFormatSettings(file.conf);
  // Excel can name the separator on a line of its own.
  const top = await readRow(file, { separator: '\0', quoting: false }, 0);
  const declared = /^sep=([^"])$/.exec(
    String.fromCharCode(...(top?.bytes.subarray(0, 6) ?? [])),
  )?.[1];
  const dialect = { separator: csvSeparator ?? declared ?? usual, quoting };
  const row = await readRow(file, dialect, csvSkipRows + (declared ? 1 : 0));
  if (!row) return undefined;
  return inFirstRow(row.offset, () => {
    const text = lineDecoder(file.conf)(row.bytes, 0, row.bytes.length, row.offset);
    if (text.includes('\0')) {
      throw new Error(
        'It holds zero bytes. If the file is UTF-16, add --encoding utf-16le; if it is a workbook, export it as CSV.',
      );
    }
    if (!csvSeparator && !declared) checkSeparator(text, dialect);
    const isPadded = hasHeader && hasSpaceAfterEachSeparator(text, dialect);
    return { dialect: { ...dialect, isPadded }, offset: row.offset, text };
  });
}

/** Runs `work`, and puts any fault down to the first row. */
export function inFirstRow<T>(offset: number, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const place = `Its first row, at offset ${offset}, cannot be used.`;
    throw new HowdahError('BAD_RECORD', `${place} ${messageOf(cause)}`, { cause });
  }
}

async function readRow(file: CsvFile, dialect: Dialect, index: number): Promise<Row | undefined> {
  let left = index;
  for await (const rows of readRows(
    plainBytes(file.path, file.conf, file.bytesFrom(0)),
    dialect,
    0,
  )) {
    if (left < rows.length) return rows[left];
    left -= rows.length;
  }
  return undefined;
}

function hasSpaceAfterEachSeparator(header: string, dialect: Dialect): boolean {
  const [, ...names] = withQuotesEmptied(header, dialect).split(dialect.separator);
  return names.length > 0 && names.every((name) => name.startsWith(' '));
}

function withQuotesEmptied(row: string, { quoting }: Dialect): string {
  return quoting ? row.replace(/"[^"]*"/g, '""') : row;
}

/** With the wrong separator a file reads as one column, or is cut at its decimal commas. */
function checkSeparator(row: string, dialect: Dialect): void {
  const { separator } = dialect;
  const unquoted = withQuotesEmptied(row, dialect);
  const count = (mark: string): number => unquoted.split(mark).length - 1;
  // Commas are common inside the fields of other files, so a comma must win outright.
  const isLikelier = (mark: string): boolean =>
    separator === ',' ? count(mark) >= count(separator) : count(separator) === 0;
  const others = Object.entries(SEPARATORS).filter(
    ([mark]) => mark !== separator && count(mark) > 0,
  );
  const [likeliest] = others.sort(([a], [b]) => count(b) - count(a));
  if (!likeliest || !isLikelier(likeliest[0])) return;
  const option = (mark: string): string =>
    `-D '${formatSettings.csvSeparator.keys[0]}=${mark === '\t' ? 'tab' : mark}'`;
  throw new Error(
    `Its fields seem to be separated by ${likeliest[1]}. If so, add ${option(likeliest[0])}; if not, add ${option(separator)}.`,
  );
}
