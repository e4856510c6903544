/** Java's `Double.toString`: `1.0`, `0.001`, `1.0E7`. */
export function javaDoubleText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const withPoint = (digits: string): string => (digits.includes('.') ? digits : `${digits}.0`);
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) return withPoint(String(value));
  // Java always prints two digits, and so the nearest two: 4.9E-324, where JavaScript has 5e-324.
  const shortest = value.toExponential();
  const [digits, exponent] = (shortest.includes('.') ? shortest : value.toExponential(1)).split(
    'e',
  );
  return `${digits}E${Number(exponent)}`;
}

/** Java's `Float.toString`: the fewest digits that lead back to the same 32-bit number. */
export function javaFloatText(value: number): string {
  const float = Math.fround(value);
  for (let digits = 2; digits <= 9 && float !== 0; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return javaDoubleText(short);
  }
  return javaDoubleText(float);
}
