/** `word`, quoted for a shell if it needs that, for a command that a message tells the user to run. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
