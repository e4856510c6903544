/* The names of columns, as they are compared and as messages show them. */

const MAX_SHOWN_NAMES = 50;
const MAX_SHOWN_LENGTH = 60;

/** What is the same for two spellings of a name that differ only in case, spaces or Unicode form. */
export function nameKey(name: string): string {
  return name.normalize().trim().replace(/\s+/g, ' ').toUpperCase().toLowerCase();
}

/** Such as `"city", "amount"`, on one line and of a bounded length. */
export function showNames(names: readonly string[]): string {
  const shown = names.slice(0, MAX_SHOWN_NAMES).map((name) => {
    const isLong = name.length > MAX_SHOWN_LENGTH;
    return JSON.stringify(isLong ? `${name.slice(0, MAX_SHOWN_LENGTH)}...` : name);
  });
  const more = names.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
