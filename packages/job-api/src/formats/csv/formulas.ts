/*
 * A spreadsheet runs a field that starts with = + - or @ as a formula, even if it is quoted. An
 * apostrophe in front keeps it text. Output adds one, inside quotes, and input removes it again.
 */

const FORMULA_START = /^[ \t\r\n]*[=+\-@]/;
/** Such as -5, +1.5e3, -1 234,50 € or -12%. A sign alone often stands for a missing value. */
const SIGNED_NUMBER = /^\s*[+-]+\p{Sc}?[\d\s.,']*(?:e[+-]?\d+)?[%\p{Sc}]?$/iu;

/** Whether a spreadsheet would take `text` for a formula. */
export function isFormula(text: string): boolean {
  return FORMULA_START.test(text) && !SIGNED_NUMBER.test(text);
}

/** Whether `text` is one or more apostrophes and then a formula. */
export function isEscapedFormula(text: string): boolean {
  return text.startsWith("'") && isFormula(text.replace(/^'+/, ''));
}
