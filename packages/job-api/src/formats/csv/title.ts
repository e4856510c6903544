/* Advice for a file whose first row may be a title. It only adds to messages, and decides nothing. */
import type { SampleRow, Samples } from './sample.js';
import { csvSettings } from './settings.js';

/** A sentence, with a space before it, if a row below the first looks more like the header. */
export function titleRemedy(samples: Samples): string {
  const tables = samples.map(({ rows }) => {
    const counts = rows.map(filledFields);
    const median = counts.toSorted((a, b) => a - b)[counts.length >> 1] ?? 0;
    return { rows, median, header: counts.findIndex((count) => count >= median) };
  });
  const { rows, header } = tables.reduce((a, b) => (b.median > a.median ? b : a));
  const row = header > 0 && header < rows.length - 1 ? rows[header] : undefined;
  return row ? ` ${headerRemedy(row)}` : '';
}

/** How to make `row` the header. */
export function headerRemedy({ number }: SampleRow): string {
  return (
    `If row ${number} is the header, below a title, add -D ${csvSettings.csvSkipRows.keys[0]}=${number - 1}, ` +
    'or have it found with csvInput.with({ columns: [...] }).'
  );
}

function filledFields({ fields }: SampleRow): number {
  return fields.filter((field) => field.trim() !== '').length;
}
