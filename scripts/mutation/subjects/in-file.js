/**
 * Entries of `harmless` for one file and one reason. Each place is `code`, `[code, until, replacement]`,
 * or an object with those fields.
 */
export function inFile(file, why, ...places) {
  return places.map((place) => {
    if (typeof place === 'string') return { file, why, code: place };
    if (!Array.isArray(place)) return { file, why, ...place };
    const [code, until, replacement] = place;
    return { file, why, code, until, replacement };
  });
}
