/** A table as text. The first column is aligned to the left, and the others to the right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0]!.map((_, i) => Math.max(...rows.map((row) => String(row[i]).length)));
  const padded = (cell: string | number, i: number): string =>
    i === 0 ? String(cell).padEnd(widths[i]!) : String(cell).padStart(widths[i]!);
  return rows.map((row) => row.map(padded).join('   ')).join('\n');
}

/** A fraction from 0 to 1 as a whole percentage, such as `26%`. */
export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
