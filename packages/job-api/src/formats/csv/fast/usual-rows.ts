/*
 * Makes the usual row straight from its text: one with a field for each name, and nothing to unescape.
 * Only the wanted fields are cut out. V8 makes an object fastest when each property has its own line
 * of code, so that code is written once the header is known. Without it, the benchmark's `csv` takes
 * 11% longer.
 */
import type { Dialect } from '../rows.js';

/** A wider row is made no faster this way. */
const MAX_COLUMNS = 100;

/** What the rows of one file are like. */
export interface RowShape {
  readonly dialect: Dialect;
  /** The names in the header. */
  readonly names: readonly string[];
  /** Each property of a row, and the place of its field. */
  readonly columns: readonly { readonly name: string; readonly index: number }[];
  readonly prototype: object;
}

/** Gives the row that `Header.rowOf` would, or `undefined` if that must decide. */
export type UsualRowReader = (text: string) => Record<string, string> | undefined;

/** The reader for a file, unless none of its rows is of the usual kind. */
export function usualRowReader(shape: RowShape): UsualRowReader | undefined {
  const { dialect, names, columns } = shape;
  if (dialect.padding || dialect.escapesFormulas || columns.length > MAX_COLUMNS) return undefined;
  const starts = new Int32Array(names.length);
  const ends = new Int32Array(names.length);
  const makeRow = compile(shape, starts, ends);
  const last = names.length - 1;
  const mayBeHeader = (text: string): boolean =>
    text.includes(names[last]!, starts[last]) &&
    text.slice(starts[last], ends[last]).trim() === names[last];
  return (text) =>
    findFields(text, dialect, starts, ends) && !mayBeHeader(text) ? makeRow(text) : undefined;
}

/** Notes where each field is, inside any quotes. Tells whether the row is of the usual kind. */
function findFields(text: string, dialect: Dialect, starts: Int32Array, ends: Int32Array): boolean {
  const { separator, quoting } = dialect;
  let at = 0;
  for (let field = 0; field < starts.length; field++, at++) {
    if (at > text.length) return false;
    if (quoting && at < text.length && text[at] === '"') {
      starts[field] = at + 1;
      ends[field] = at = text.indexOf('"', at + 1);
      if (at < 0 || (++at < text.length && text[at] !== separator)) return false;
    } else {
      starts[field] = at;
      at = text.indexOf(separator, at);
      ends[field] = at = at < 0 ? text.length : at;
    }
  }
  return at > text.length;
}

/**
 * The properties are class fields, since an assignment would consult the prototype. They go on the object
 * that the base class returns. A name from the file enters the source only as a JSON string.
 */
function compile(
  { columns, prototype }: RowShape,
  starts: Int32Array,
  ends: Int32Array,
): UsualRowReader {
  const fields = columns.map(({ name, index }) => {
    // No class may have a field of this name, unless it is computed, which is slower.
    const key = name === 'constructor' ? "['constructor']" : JSON.stringify(name);
    return `${key} = text.slice(starts[${index}], ends[${index}]);`;
  });
  const source = `
    function Blank() {}
    Blank.prototype = prototype;
    function Base() { return new Blank(); }
    let text;
    class Row extends Base { ${fields.join(' ')} }
    return (row) => { text = row; return new Row(); };`;
  const build = new Function('prototype', 'starts', 'ends', source);
  return build(prototype, starts, ends) as UsualRowReader;
}
