/* What the formats that read text have in common. */
import { HowdahError, type Configuration } from '@howdah/contracts';
import { withEncoding } from './encodings.js';
import type { InputFile, InputFormat } from './input-format.js';
import { inspectOnlyForOwnRead } from './inspect-for-own-read.js';
import { formatSettings, readFormatSettings } from './settings.js';
import { TextFile, type ReadMode } from './text-file.js';
import { withSettings } from './with-settings.js';

/** How the files of one input are written. Each option overrides the job's setting. */
export interface TextOptions {
  /** Their encoding, by its WHATWG label. A byte order mark overrides it. */
  readonly encoding?: string;
  /** What ends each record, in place of LF, CR and CRLF. Key-value and N-line input take none. */
  readonly recordDelimiter?: string;
}

/** A format that reads lines of text. */
export interface TextInput<K, V> extends InputFormat<K, V> {
  /** The same format, for files that are written another way. */
  with(options: TextOptions): TextInput<K, V>;
}

/** The {@link ReadMode} of a format that decodes nothing. */
export const AS_BYTES: ReadMode = { givesBytes: true };

/** `format`, with a check that its files are text, and with options. */
export function textFormat<K, V>(
  format: InputFormat<K, V>,
  mode: ReadMode = {},
  own: TextOptions = {},
): TextInput<K, V> {
  const { encoding, recordDelimiter } = own;
  const [delimiterKey] = formatSettings.recordDelimiter.keys;
  const inspect = (file: InputFile): Promise<TextFile> => TextFile.inspect({ ...file, ...mode });
  const configured = withSettings({ ...format, inspect }, (conf) => ({
    ...withEncoding(conf, encoding),
    ...(recordDelimiter !== undefined && { [delimiterKey]: recordDelimiter }),
  }));
  return {
    ...inspectOnlyForOwnRead(configured),
    with: (options) => textFormat(format, mode, { ...own, ...checked(options) }),
  };
}

/**
 * For a format to which Hadoop does not apply a record delimiter. Hadoop ignores the setting there.
 * @throws `INVALID_ARGUMENT` if one is set.
 */
export function refuseRecordDelimiter(conf: Configuration, format: string): void {
  if (readFormatSettings(conf).recordDelimiter === undefined) return;
  const problem = `${formatSettings.recordDelimiter.keys[0]} does not apply to ${format} input.`;
  const remedy =
    'Remove it, or read the file as text (TextInputFormat) and cut up each record in the map.';
  throw new HowdahError('INVALID_ARGUMENT', `${problem} ${remedy}`);
}

function checked(options: TextOptions): TextOptions {
  const unknown = Object.keys(options).find(
    (name) => name !== 'encoding' && name !== 'recordDelimiter',
  );
  if (unknown !== undefined) {
    const problem = `Text input has no option "${unknown}".`;
    throw new HowdahError(
      'INVALID_ARGUMENT',
      `${problem} The choices are: encoding, recordDelimiter.`,
    );
  }
  return options;
}
