import { HowdahError } from '@howdah/contracts';
import { isEscapedFormula } from './formulas.js';
import { QUOTE_REMEDY, type Dialect } from './rows.js';

/**
 * The fields of one row, as RFC 4180 has them. A quote in the middle of a field is plain text.
 * @throws `BAD_RECORD` if a quoted field goes on after its closing quote.
 */
export function parseFields(row: string, dialect: Dialect): string[] {
  const { separator, quoting, padding, escapesFormulas } = dialect;
  const fields: string[] = [];
  for (let start = 0, end = -1; end < row.length; start = end + 1) {
    while (padding && row[start] === ' ') start++;
    if (quoting && start < row.length && row[start] === '"') {
      const closing = closingQuote(row, start);
      end = fieldEnd(row, closing + 1, separator);
      if (closing < 0 || (end > closing + 1 && row.slice(closing + 1, end).trim() !== '')) {
        const problem = `Field ${fields.length + 1} does not end at its closing quote.`;
        throw new HowdahError('BAD_RECORD', `${problem} ${QUOTE_REMEDY}`);
      }
      const inside = row.slice(start + 1, closing);
      const text = inside.includes('"') ? inside.replaceAll('""', '"') : inside;
      fields.push(escapesFormulas && isEscapedFormula(text) ? text.slice(1) : text);
    } else {
      end = fieldEnd(row, start, separator);
      const text = row.slice(start, end);
      fields.push(padding === 'around' ? text.trimEnd() : text);
    }
  }
  return fields;
}

/** `row` with nothing inside its quoted fields, whichever of the common separators it has. */
export function withQuotesEmptied(row: string, { separator, quoting }: Dialect): string {
  if (!quoting) return row;
  const hex = separator.charCodeAt(0).toString(16).padStart(2, '0');
  return row.replace(new RegExp(`((?:^|[,;|\\t\\x${hex}]) *)(?:"[^"]*"?)+`, 'g'), '$1""');
}

/** The padding of a file, which its header shows by a space after every separator. */
export function paddingOf(header: string, dialect: Dialect): Dialect['padding'] {
  const names = withQuotesEmptied(header, dialect).split(dialect.separator);
  // The empty columns at the end of a row have no spaces.
  const later = names.slice(1).filter((name) => name !== '');
  if (later.length === 0 || !later.every((name) => name.startsWith(' '))) return undefined;
  return names.slice(0, -1).some((name) => name.endsWith(' ')) ? 'around' : 'before';
}

function fieldEnd(row: string, from: number, separator: string): number {
  const at = row.indexOf(separator, from);
  return at < 0 ? row.length : at;
}

function closingQuote(row: string, opening: number): number {
  let at = row.indexOf('"', opening + 1);
  while (at >= 0 && at + 1 < row.length && row[at + 1] === '"') at = row.indexOf('"', at + 2);
  return at;
}
