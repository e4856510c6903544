import { HowdahError } from '@howdah/contracts';
import { MAX_TEXT_BYTES, sizeOf } from './scenario.js';

/**
 * A text as a text area holds it: with no byte order mark, and with LF at the ends of lines.
 * @throws `INVALID_ARGUMENT` if it is too large.
 */
export function cleanText(text: string): string {
  if (text.length > MAX_TEXT_BYTES || sizeOf(text) > MAX_TEXT_BYTES) throw tooLarge('That text');
  return text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/**
 * The text of a file, as {@link cleanText} leaves it.
 * @throws `INVALID_ARGUMENT` if it is too large, or not UTF-8.
 */
export async function readText(file: File): Promise<string> {
  if (file.size > MAX_TEXT_BYTES) throw tooLarge(file.name);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const problem = `${file.name} is not UTF-8 text. Save it as UTF-8, or open it in an editor and paste its text here.`;
  // UTF-16 and many binary files are valid UTF-8 too, but contain zero bytes.
  if (bytes.includes(0)) throw new HowdahError('INVALID_ARGUMENT', problem);
  try {
    return cleanText(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new HowdahError('INVALID_ARGUMENT', problem, { cause });
  }
}

function tooLarge(what: string): HowdahError {
  const wayOut = 'Use a part of it, or run the job with the howdah command.';
  return new HowdahError(
    'INVALID_ARGUMENT',
    `${what} is over the limit of ${MAX_TEXT_BYTES / 1024} KiB. ${wayOut}`,
  );
}
