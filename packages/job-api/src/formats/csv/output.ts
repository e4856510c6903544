import { HowdahError } from '@howdah/contracts';
import { autoKey, autoValue, ByteWriter, type Codec } from '@howdah/io';
import { isPlainObject, propertyNames, type Side } from '@howdah/io/framework';
import { lineOutput } from '../line-output.js';
import type { OutputFormat, TaskOutput } from '../output-format.js';
import { FieldWriter } from './field-writer.js';
import { readCsvSettings } from './settings.js';

const TAB = 0x09;
const LF = 0x0a;

/**
 * CSV in UTF-8, with a header. A row is the key and then the value: an object gives a column for each
 * property, an array one for each item, `null` none, and anything else one. The first row of a file
 * decides its columns.
 *
 * @example
 * ```ts
 * reduce: (city, amounts) => [[{ city }, { sales: [...amounts].length }]], // Columns: city,sales
 * output: csvOutput,
 * ```
 *
 * @see [CSV and TSV](manual:csv#output)
 */
export const csvOutput: OutputFormat = delimited(',');

/** As {@link csvOutput}, with tabs between the fields. */
export const tsvOutput: OutputFormat = delimited('\t');

/** A column's name, what a row holds there, and how to print that. */
type Cell = readonly [name: string, value: unknown, codec: Codec<unknown>];

function delimited(usual: string): OutputFormat {
  return lineOutput(({ conf, codecs }) => {
    const {
      csvOutputSeparator = usual,
      csvOutputHeader,
      csvEscapeFormulas,
    } = readCsvSettings(conf);
    const fields = new FieldWriter(csvOutputSeparator.charCodeAt(0), csvEscapeFormulas);
    const table = new Table(fields, csvOutputHeader, codecs);
    return (key, value, out) => table.print(key, value, out);
  });
}

class Table {
  /** Each column's number, by name. */
  private readonly columns = new Map<string, number>();
  private readonly field = new ByteWriter();
  private isAtTop = true;

  constructor(
    private readonly fields: FieldWriter,
    private readonly hasHeader: boolean,
    private readonly codecs: TaskOutput['codecs'],
  ) {}

  print(key: unknown, value: unknown, out: ByteWriter): void {
    const { columns, codecs, hasHeader } = this;
    const cells = [...cellsOf('key', key, codecs.key), ...cellsOf('value', value, codecs.value)];
    if (cells.length === 0) return;
    const isFirst = columns.size === 0;
    const row: Cell[] = [];
    for (const cell of cells) {
      const [name] = cell;
      if (!columns.has(name) && (isFirst || !hasHeader)) columns.set(name, columns.size);
      const column = columns.get(name);
      if (column === undefined) {
        throw bad(
          `The header, made from the first row, has no column "${name}". Give every row the same properties, with null where one has no value.`,
        );
      }
      if (row[column]) throw bad(`The key and the value both have a column "${name}". Rename one.`);
      row[column] = cell;
    }
    if (isFirst && hasHeader)
      this.printRow(
        cells.map(([name]) => [name, name, autoValue]),
        out,
      );
    if (hasHeader) row.length = columns.size;
    this.printRow(row, out);
  }

  private printRow(row: readonly (Cell | undefined)[], out: ByteWriter): void {
    const { field, fields } = this;
    // A reader takes the separator from the first row. If a tab is there, it ignores the other separators.
    const quotesAnySeparator = this.isAtTop && (fields.separator !== TAB || row.length === 1);
    this.isAtTop = false;
    for (const [column, cell] of row.entries()) {
      field.length = 0;
      if (cell && cell[1] !== null) cell[2].print(cell[1], field);
      const isText = typeof cell?.[1] !== 'number';
      fields.write(field, { isFirst: column === 0, isText, quotesAnySeparator }, out);
    }
    out.writeByte(LF);
  }
}

function cellsOf(side: Side, value: unknown, codec: Codec<unknown>): Cell[] {
  if (value === null) return [];
  if (codec !== autoKey && codec !== autoValue) return [[side, value, codec]];
  if (Array.isArray(value)) return Array.from(value, (item, i) => [`${side}${i + 1}`, item, codec]);
  return isPlainObject(value)
    ? propertyNames(value).map((name) => [name, value[name], codec])
    : [[side, value, codec]];
}

function bad(message: string): HowdahError {
  return new HowdahError('BAD_RECORD', message);
}
