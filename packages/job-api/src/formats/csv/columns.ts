/* Gives the fields of each row the names in the header. */
import { HowdahError, required } from '@howdah/contracts';
import { holdsOrder, listingInOrder, objectInOrder } from '@howdah/io/framework';
import { usualRowReader, type UsualRowReader } from './fast/usual-rows.js';
import { badTopRow, type Head } from './head.js';
import { nameKey, showNames } from './names.js';
import { widthOf } from './sample.js';
import { csvSettings } from './settings.js';
import { titleRemedy } from './title.js';
import { wrongNameGuard } from './wrong-names.js';

/** A property of each row, and the place of its field. */
interface Column {
  readonly name: string;
  readonly index: number;
}

/** The header of one file. */
export class Header {
  /** The properties that each row has, for a message. */
  readonly shownColumns: string;
  /** A quicker way to most rows, if the file has one. */
  readonly usualRow: UsualRowReader | undefined;
  /** Its names, without the spaces around them or the empty ones at the end. */
  private readonly names: readonly string[];
  private readonly columns: readonly Column[];
  /** The places of fields that have no name, and so must be empty. */
  private readonly unnamed: readonly number[];
  /** How many fields a row may have, besides empty ones at its end. */
  private readonly maxWidth: number;
  /** A row with every property, which is quicker to copy than a row is to build. */
  private readonly template: Readonly<Record<string, string>>;
  /** Throws when a job reads a misspelt column. A job that gave `columns` has had its names checked already. */
  private readonly prototype: object | undefined;
  /** Whether JavaScript would list a row's properties in another order than the header's. */
  private readonly needsOrder: boolean;

  /**
   * @param wanted - The only columns to give, by the names to give them. The header has them all.
   * @throws `BAD_RECORD` if a name would stand for two columns.
   */
  constructor(
    private readonly head: Head,
    private readonly wanted?: readonly string[],
  ) {
    const { fields } = head.row;
    this.names = fields.slice(0, widthOf(fields) || 1).map((name) => name.trim());
    const all = this.names.map((name, index) => ({ name, index }));
    const unnamed = all.filter(({ name }) => name === '');
    // One column with no name, such as the row numbers that R and pandas write, is called ''.
    const named = unnamed.length > 1 ? all.filter(({ name }) => name !== '') : all;
    this.columns = wanted?.map((name) => this.columnCalled(name, all)) ?? this.distinct(named);
    this.unnamed = wanted || named === all ? [] : unnamed.map(({ index }) => index);
    this.maxWidth = wanted ? fields.length : this.names.length;

    const given = this.columns.map(({ name }) => name);
    this.shownColumns = showNames(given);
    this.template = { ...objectInOrder(given.map((name) => [name, ''])) };
    this.needsOrder = holdsOrder(this.template);
    this.prototype = wanted ? undefined : wrongNameGuard(head, given);
    const { names, columns, prototype = Object.prototype } = this;
    const isUsual = !this.needsOrder && this.unnamed.length === 0;
    this.usualRow = isUsual
      ? usualRowReader({ dialect: head.dialect, names, columns, prototype })
      : undefined;
  }

  /**
   * The object for one row.
   * @throws `BAD_RECORD` for a row that does not fit.
   */
  rowOf(fields: readonly string[]): Record<string, string> {
    this.check(fields);
    const row = { ...this.template };
    for (const { name, index } of this.columns) row[name] = fields[index]!;
    if (this.prototype) Object.setPrototypeOf(row, this.prototype);
    return this.needsOrder ? listingInOrder(row) : row;
  }

  private check(fields: readonly string[]): void {
    const { names, maxWidth } = this;
    if (fields.length < names.length || (fields.length > maxWidth && widthOf(fields) > maxWidth)) {
      throw this.wrongWidth(fields.length);
    }
    for (const index of this.unnamed) {
      if (fields[index]!.trim() === '') continue;
      throw this.bad(
        `Column ${index + 1} holds data, but it is one of several with no name.`,
        'Name it, or choose columns with csvInput.with({ columns: [...] }).',
      );
    }
    if (names.length > 1 && names.every((name, i) => fields[i]!.trim() === name)) {
      const remedy = 'Remove it, or give the files separately.';
      throw new HowdahError(
        'BAD_RECORD',
        `It repeats the header, as when files are joined. ${remedy}`,
      );
    }
  }

  /** The column that is spelt exactly so, or else the one that differs only in case. */
  private columnCalled(name: string, all: readonly Column[]): Column {
    const alike = all.filter((column) => nameKey(column.name) === nameKey(name));
    const exact = alike.filter((column) => column.name === name);
    const [found, another] = exact.length > 0 ? exact : alike;
    if (another) throw this.repeated(name);
    return { name, index: required(found, 'a wanted column of the header').index };
  }

  private distinct(columns: readonly Column[]): readonly Column[] {
    const seen = new Set<string>();
    for (const { name } of columns) {
      if (seen.has(name)) throw this.repeated(name);
      seen.add(name);
    }
    return columns;
  }

  private repeated(name: string): HowdahError {
    const problem = `The header names two columns ${showNames([name])}.`;
    return badTopRow(this.head.row, this.bad(problem, 'Rename one, or read rows as arrays.'));
  }

  private wrongWidth(count: number): HowdahError {
    const { names } = this;
    const problem = `It has ${count} field${count === 1 ? '' : 's'}, but the header names ${names.length}: ${showNames(names)}.`;
    const remedy =
      count < names.length
        ? 'Complete the row, or remove it if it is a note or a total.'
        : `Quote any field that holds the separator, or name the right one with -D ${csvSettings.csvSeparator.keys[0]}.`;
    return this.bad(problem, `${remedy} csvRowsInput reads rows of any length, as arrays.`);
  }

  /** A title in the header's place is the more likely cause, if the file seems to have one. */
  private bad(problem: string, remedy: string): HowdahError {
    const ofTitle = this.wanted ? '' : titleRemedy(this.head.samples);
    return new HowdahError('BAD_RECORD', `${problem}${ofTitle} ${remedy}`);
  }
}
