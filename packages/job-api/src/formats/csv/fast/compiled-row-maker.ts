/*
 * V8 makes an object fastest when each property has its own line of code. A file's columns are known
 * only from its header, so that code is written then. It makes a row in a quarter of the time of a loop.
 */
import { plainRowMaker, type Column, type RowMaker } from '../row-maker.js';

/** A wider row is made no faster this way. */
const MAX_COLUMNS = 100;

/** As {@link plainRowMaker}. */
export function compiledRowMaker(columns: readonly Column[], prototype: object): RowMaker {
  // JavaScript moves a name such as 2021 to the front, which the plain rows allow for.
  const hasNumbers = columns.some(({ name }) => /^\d+$/.test(name));
  if (hasNumbers || columns.length > MAX_COLUMNS) return plainRowMaker(columns, prototype);
  // The source holds only numbers, and never a name from the file. The properties are class fields,
  // since an assignment would consult the prototype. They go on the object that `blank` returns.
  const source = `
    function Blank() {}
    Blank.prototype = prototype;
    function blank() { return new Blank(); }
    let current;
    class Row extends blank {
      ${columns.map(({ index }, i) => `[names[${i}]] = current[${index}];`).join('\n')}
    }
    return (fields) => { current = fields; return new Row(); };`;
  const compiled = new Function('names', 'prototype', source) as (
    names: string[],
    prototype: object,
  ) => RowMaker;
  return compiled(
    columns.map(({ name }) => name),
    prototype,
  );
}
