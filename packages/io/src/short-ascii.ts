/* Most keys are short and ASCII, and a call into the encoder would cost more than they do. */

/** The longest text that is worth a try. */
export const MAX_SHORT_LENGTH = 32;

/**
 * Writes a byte for each character of `text`, and tells whether that made UTF-8, as it does of ASCII.
 * If not, the caller writes the real UTF-8 there. That is longer, so no wrong byte is left behind it.
 */
export function tryAscii(text: string, to: DataView, at: number): boolean {
  let allBits = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    to.setUint8(at + i, unit);
    allBits |= unit;
  }
  return allBits <= 0x7f;
}
