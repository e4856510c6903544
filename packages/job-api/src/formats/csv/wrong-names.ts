/*
 * A job that reads `row.amount` where the header says `Amount` would get `undefined`, and add up NaN.
 * JavaScript asks an object's prototype only for what the object lacks, so a prototype can catch that
 * mistake at no cost to the properties that are there.
 */
import { HowdahError } from '@howdah/contracts';
import type { Head } from './head.js';
import { nameKey, showNames } from './names.js';
import type { SampleRow } from './sample.js';
import { headerRemedy } from './title.js';

/** The language itself looks for these on any object that it prints or awaits. */
const BUILT_IN_LOOKUPS = ['toJSON', 'then'];
const SPELLING_REMEDY =
  'Spell it as the header does, or have case ignored with csvInput.with({ columns: [...] }).';

/**
 * A prototype for rows, which throws `BAD_RECORD` when it is asked for a column that the file has but
 * the row does not. Any other name is `undefined`, since a job may allow for a column being absent.
 * @param given - The properties that the rows have.
 */
export function wrongNameGuard(head: Head, given: readonly string[]): object {
  const harmless = new Set([...BUILT_IN_LOOKUPS, ...given]);
  const remedies = remediesByName(head);
  return new Proxy(Object.prototype, {
    // `instanceof Object` and `console.log` look for the real one.
    getPrototypeOf: () => Object.prototype,
    get(prototype, name, row) {
      const isMissing = typeof name === 'string' && !harmless.has(name) && !(name in prototype);
      const remedy = isMissing && remedies.get(looseKey(name));
      if (!remedy) return Reflect.get(prototype, name, row) as unknown;
      const problem = `A row has no column ${showNames([name])}, only ${showNames(given)}.`;
      throw new HowdahError('BAD_RECORD', `${problem} ${remedy}`);
    },
  });
}

/** What to do about each name that is in the header, or in a row below it that may be the real one. */
function remediesByName({ row: header, samples }: Head): Map<string, string> {
  const remedies = new Map<string, string>();
  for (const { rows } of samples) {
    const real = rows.find((row, i) => mayBeRealHeader(row, header, rows[i + 1]));
    if (real) for (const name of real.fields) remedies.set(looseKey(name), headerRemedy(real));
  }
  for (const name of header.fields) remedies.set(looseKey(name), SPELLING_REMEDY);
  return remedies;
}

/** Whether `row` looks like names, and not like data, so that `header` may be a title. */
function mayBeRealHeader(row: SampleRow, header: SampleRow, next?: SampleRow): boolean {
  if (!next || row.offset <= header.offset || row.fields.some(isNumeric)) return false;
  return (
    header.fields.some(isNumeric) ||
    row.fields.length > header.fields.length ||
    row.fields.some((name, i) => name.trim() !== '' && isNumeric(next.fields[i] ?? ''))
  );
}

/** Such as a number, a price or a date. */
function isNumeric(field: string): boolean {
  return /^\P{L}*\d/u.test(field);
}

/** The same for `Unit price`, `unit_price` and `unitPrice`. */
function looseKey(name: string): string {
  return nameKey(name).replace(/(?<=.)[ _-]/g, '');
}
