/* Compares outputs line by line, allowing small differences in fractions. */
import { compareNumbers, piecesOf, type Tolerance } from './numbers.js';
import type { Excerpt } from './report.js';

const SHOWN = 8;

/** The lines that only the first output has, and those that only the second has. */
export type Difference = readonly [readonly string[], readonly string[]];

/** The first few of `items`, each passed through `show`. */
export function excerpt<T, U>(
  items: readonly T[],
  show: (item: T, index: number) => U,
): Excerpt<U> {
  return { shown: items.slice(0, SHOWN).map(show), count: items.length };
}

/** Whether two lines are equal, apart from small differences in fractions. */
export function isSameLine(a: string, b: string, tolerance: Tolerance): boolean {
  return a === b || comparePieces(piecesOf(a), piecesOf(b), tolerance) === 0;
}

/** How two outputs differ when the order of their lines does not count, if they do. */
export function differenceOf(
  first: readonly string[],
  second: readonly string[],
  tolerance: Tolerance,
): Difference | undefined {
  const compare = (a: string[], b: string[]): number => comparePieces(a, b, tolerance);
  // Most lines have an exact match. The rest are sorted, so that near matches come side by side.
  const left = without(first, second).map(piecesOf).sort(compare);
  const right = without(second, first).map(piecesOf).sort(compare);
  const only: [string[], string[]] = [[], []];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const sign = !left[i] ? 1 : !right[j] ? -1 : compare(left[i]!, right[j]!);
    if (sign < 0) only[0].push(left[i]!.join(''));
    if (sign > 0) only[1].push(right[j]!.join(''));
    if (sign <= 0) i++;
    if (sign >= 0) j++;
  }
  return only[0].length + only[1].length > 0 ? only : undefined;
}

/** The difference of two multisets: `lines`, with one copy removed for each of `others`. */
export function without(lines: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = counts.get(line) ?? 0;
    if (count > 0) counts.set(line, count - 1);
    return count === 0;
  });
}

/** By their text first, and only then by their numbers. */
function comparePieces(a: readonly string[], b: readonly string[], tolerance: Tolerance): number {
  if (a.length !== b.length) return a.length - b.length;
  for (let i = 0; i < a.length; i += 2) if (a[i] !== b[i]) return a[i]! < b[i]! ? -1 : 1;
  for (let i = 1; i < a.length; i += 2) {
    const sign = compareNumbers(a[i]!, b[i]!, tolerance);
    if (sign !== 0) return sign;
  }
  return 0;
}

/** Two lists of lines to show. Long lines are cut down to where the lists begin to differ. */
export function excerptsOf([first, second]: Difference): [Excerpt<string>, Excerpt<string>] {
  const beside = (others: readonly string[]) => (line: string, index: number) => {
    if (line.length <= 160) return line;
    let same = 0;
    while (same < line.length && line[same] === others[index]?.[same]) same++;
    const start = Math.max(0, same - 60);
    const middle = line.slice(start, start + 160).toWellFormed();
    return `${start > 0 ? '...' : ''}${middle}${start + 160 < line.length ? '...' : ''}`;
  };
  return [excerpt(first, beside(second)), excerpt(second, beside(first))];
}
