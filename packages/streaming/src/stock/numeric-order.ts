import { compareBytes } from '@howdah/io';
import type { Span } from '../span.js';

const [TAB, SPACE, MINUS, POINT, ZERO, NINE] = [0x09, 0x20, 0x2d, 0x2e, 0x30, 0x39];

/** The positions of the significant digits of the number at the start of a field. */
class Decimal {
  sign = 0;
  /** The whole part, without zeros in front. */
  wholeStart = 0;
  wholeEnd = 0;
  /** Where the fraction ends, without zeros behind. It starts at its point, at `wholeEnd`. */
  fractionEnd = 0;

  read({ bytes, start, end }: Span): void {
    let at = start;
    while (at < end && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
    const isNegative = at < end && bytes[at] === MINUS;
    if (isNegative) at++;
    while (at < end && bytes[at] === ZERO) at++;
    this.wholeStart = at;
    while (at < end && isDigit(bytes[at]!)) at++;
    this.wholeEnd = this.fractionEnd = at;
    if (at < end && bytes[at] === POINT) {
      for (at++; at < end && isDigit(bytes[at]!); at++)
        if (bytes[at] !== ZERO) this.fractionEnd = at + 1;
    }
    this.sign = this.fractionEnd === this.wholeStart ? 0 : isNegative ? -1 : 1;
  }
}

const [x, y] = [new Decimal(), new Decimal()];

/** The order of `sort -n`: exact at any length, with what is not a number taken as 0. */
export function compareNumbers(a: Span, b: Span): number {
  x.read(a);
  y.read(b);
  if (x.sign !== y.sign) return x.sign - y.sign;
  const longer = x.wholeEnd - x.wholeStart - (y.wholeEnd - y.wholeStart);
  return (
    x.sign *
    (longer ||
      compareBytes(a.bytes, x.wholeStart, x.fractionEnd, b.bytes, y.wholeStart, y.fractionEnd))
  );
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}
