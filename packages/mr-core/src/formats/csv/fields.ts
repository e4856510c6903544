import { HowdahError } from '@howdah/contracts';
import { QUOTE_REMEDY, type Dialect } from './rows.js';

/**
 * The fields of one row, as RFC 4180 has them. A quote in the middle of a field is plain text.
 * @throws `BAD_RECORD` if a quoted field goes on after its closing quote.
 */
export function parseFields(row: string, { separator, quoting, isPadded }: Dialect): string[] {
  if (!isPadded && !row.includes('"')) return row.split(separator);
  const fields: string[] = [];
  for (let start = 0, end = 0; end < row.length; start = end + 1) {
    while (isPadded && row[start] === ' ') start++;
    if (quoting && row[start] === '"') {
      end = closingQuote(row, start) + 1;
      if (end === 0 || (end < row.length && row[end] !== separator)) {
        const problem = `Field ${fields.length + 1} does not end at its closing quote.`;
        throw new HowdahError('BAD_RECORD', `${problem} ${QUOTE_REMEDY}`);
      }
      fields.push(row.slice(start + 1, end - 1).replaceAll('""', '"'));
    } else {
      end = row.indexOf(separator, start);
      if (end < 0) end = row.length;
      fields.push(row.slice(start, end));
    }
  }
  return fields;
}

function closingQuote(row: string, opening: number): number {
  let at = row.indexOf('"', opening + 1);
  while (at >= 0 && row[at + 1] === '"') at = row.indexOf('"', at + 2);
  return at;
}
