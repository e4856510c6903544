/* The numbers in a line of output, and when two of them count as equal. */

const ALONE = /(?<![\w.])-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?(?!\w|\.\d)/;
/** As in `0.6kg` or `EUR7`. Only a negative exponent counts here, or a hash would be full of them. */
const AMONG_LETTERS = /(?:(?<![\w.])-)?(?<![\d.])\d+(?:\.\d+)?(?:e-\d+)?(?!\.?\d)/;
/** There is none in `10.0.0.1`. */
const NUMBER = new RegExp(`(${ALONE.source}|${AMONG_LETTERS.source})`, 'g');
const WHOLE = /^-?\d+$/;
/** Above the rounding of a long sum, and far below what anyone prints on purpose. */
const PERTURBATION = 1e-12;

/** What rounding does to a sum of doubles, as a share of it, with a safety margin. */
export const ROUNDING = 1e-9;

/** How far apart two fractions may be. Either bound is enough. */
export interface Tolerance {
  /** As a share of the larger. */
  readonly relative: number;
  readonly absolute: number;
  /** Whether whole numbers may differ too. */
  readonly includesWhole?: boolean;
}

/** Allows only another way to write the same number, as `3.0` is for `3`. */
export const EXACT: Tolerance = { relative: 0, absolute: 0 };

/** A line in pieces: text at the even places, and numbers at the odd ones. */
export function piecesOf(line: string): string[] {
  return line.split(NUMBER);
}

/** Orders two numbers as they were printed, and gives 0 if they are near enough. */
export function compareNumbers(a: string, b: string, tolerance: Tolerance): number {
  const { relative, absolute, includesWhole } = tolerance;
  if (a === b) return 0;
  const [x, y] = [Number(a), Number(b)];
  const size = Math.max(Math.abs(x), Math.abs(y));
  const sign = Math.sign(x - y) || (a < b ? -1 : 1);
  if (size === Infinity) return sign;
  // Counts and ids are exact. A double may also be too large to have a fraction.
  const isExact = (text: string): boolean =>
    WHOLE.test(text) && (size <= Number.MAX_SAFE_INTEGER || String(Number(text)) !== text);
  if (!includesWhole && isExact(a) && isExact(b)) return x === 0 && y === 0 ? 0 : sign;
  return Math.abs(x - y) <= Math.max(absolute, relative * size) ? 0 : sign;
}

/** The size of the largest fraction in `text`, or 0 if it has none. */
export function largestFraction(text: string): number {
  if (!text.includes('.') && !text.includes('e-')) return 0;
  const fractions = (text.match(NUMBER) ?? []).filter((number) => !WHOLE.test(number));
  const sizes = fractions.map((number) => Math.abs(Number(number))).filter(Number.isFinite);
  return sizes.reduce((a, b) => Math.max(a, b), 0);
}

/** The lowest number in `text`, or 0 if it has no negative one. */
export function lowestNumber(text: string): number {
  if (!text.includes('-')) return 0;
  const numbers = (text.match(NUMBER) ?? []).map(Number).filter(Number.isFinite);
  return numbers.reduce((a, b) => Math.min(a, b), 0);
}

/** `text` with each fraction a tiny amount higher or lower. */
export function perturbFractions(text: string, direction: 1 | -1): string {
  return text.replace(NUMBER, (found) => {
    const number = Number(found);
    return WHOLE.test(found) ? found : String(number + direction * PERTURBATION * Math.abs(number));
  });
}
