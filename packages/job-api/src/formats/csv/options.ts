import { HowdahError, type Configuration } from '@howdah/contracts';
import { withEncoding } from '../encodings.js';
import { nameKey } from './names.js';
import { csvSettings } from './settings.js';

/** How CSV files are written. Each option overrides the job's setting. */
export interface CsvOptions {
  /** The separator between fields, one ASCII character. By default it is found in each file's header. */
  readonly separator?: string;
  /** With `false`, a quote is plain text. */
  readonly quoting?: boolean;
  /** How many rows to leave out at the top of each file, counted as a spreadsheet numbers them. */
  readonly skipRows?: number;
  /** The files' encoding, by its WHATWG label. A byte order mark overrides it. */
  readonly encoding?: string;
}

const optionSettings = {
  separator: csvSettings.csvSeparator,
  quoting: csvSettings.csvQuoting,
  skipRows: csvSettings.csvSkipRows,
};

/**
 * A function that overrides a job's configuration with the options.
 * @throws `INVALID_ARGUMENT` for an unknown option.
 */
export function applyOptions({
  encoding,
  ...options
}: CsvOptions): (conf: Configuration) => Configuration {
  const own = asConfiguration(options);
  return (conf) => ({ ...withEncoding(conf, encoding), ...own });
}

function asConfiguration(options: CsvOptions): Configuration {
  const conf: Record<string, string> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(optionSettings, name)) {
      const known = `The choices are: columns, encoding, ${Object.keys(optionSettings).join(', ')}.`;
      throw invalid(`CSV input has no option "${name}". ${known}`);
    }
    if (value !== undefined)
      conf[optionSettings[name as keyof typeof optionSettings].keys[0]] = String(value);
  }
  return conf;
}

/**
 * Checks the option `columns`.
 * @throws `INVALID_ARGUMENT`
 */
export function checkColumns(columns: unknown, hasHeader: boolean): void {
  if (!hasHeader) {
    throw invalid(
      'Rows that are read as arrays have no columns by name. Use csvInput or tsvInput.',
    );
  }
  const isName = (name: unknown): boolean => typeof name === 'string' && nameKey(name) !== '';
  if (!Array.isArray(columns) || columns.length === 0 || !columns.every(isName)) {
    throw invalid("columns must be an array of one or more names, such as ['city', 'amount'].");
  }
  const repeated: unknown = columns.find((name, i) => columns.indexOf(name) !== i);
  if (repeated) throw invalid(`columns names ${JSON.stringify(repeated)} twice.`);
}

function invalid(message: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', message);
}
