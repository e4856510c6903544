/** An experiment's result, ready to print. */
export interface Shown {
  /** As data. */
  readonly result: object;
  /** As tables. */
  readonly text: string;
  /** As a plot. */
  readonly svg: string;
  /** Why it should not be believed, if so. */
  readonly problem?: string;
}

/** Rows in columns: the first to the left, and the figures to the right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0]!.map((_, i) => Math.max(...rows.map((row) => String(row[i]).length)));
  const padded = (cell: string | number, i: number): string =>
    i === 0 ? String(cell).padEnd(widths[i]!) : String(cell).padStart(widths[i]!);
  return rows.map((row) => row.map(padded).join('   ')).join('\n');
}

/** A share from 0 to 1, as people say it. */
export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
