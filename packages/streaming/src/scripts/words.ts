/* A command is cut into words as in Hadoop: at spaces, except inside quotes. No shell is involved. */
import { HowdahError } from '@howdah/contracts';

const WORD = /(?:[^\s'"]|'[^']*'|"[^"]*")+/g;
const QUOTED = /'([^']*)'|"([^"]*)"/g;

/**
 * The words of a command. A backslash is an ordinary character.
 * @throws `INVALID_ARGUMENT` if a quote is left open.
 */
export function splitWords(command: string): string[] {
  if (/['"]/.test(command.replace(QUOTED, ''))) {
    throw new HowdahError('INVALID_ARGUMENT', `A quote is never closed in: ${command}`);
  }
  return (command.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
}

/** The reverse of `splitWords`. */
export function joinWords(words: readonly string[]): string {
  const quote = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;
  return words.map((word) => (/^[^\s'"]+$/.test(word) ? word : quote(word))).join(' ');
}
