import {
  readSettings,
  settingTypes,
  type Configuration,
  type Setting,
  type SettingType,
  type SettingValues,
} from '@howdah/contracts';

const { integer, boolean } = settingTypes;

/** A tab is hard to type in a shell, so it has other spellings. */
const fieldSeparator: SettingType<string> = {
  expected: 'one ASCII character other than a quote or a line end, or the word tab',
  keepsSpace: true,
  parse(given) {
    if (given === 'tab' || given === '\\t') return '\t';
    return /^\p{ASCII}$/u.test(given) && !'"\r\n'.includes(given) ? given : undefined;
  },
};

/** The keys of CSV and TSV. Each job may set them for itself. */
export const csvSettings = {
  csvSeparator: {
    keys: ['howdah.csv.input.separator'],
    type: fieldSeparator,
    default: undefined,
    description: "The separator of CSV or TSV input, in place of the one in each file's header.",
  },
  csvQuoting: {
    keys: ['howdah.csv.input.quoting'],
    type: boolean,
    default: true,
    description: 'Whether a field of that input may be quoted. If not, a quote is plain text.',
  },
  csvSkipRows: {
    keys: ['howdah.csv.input.skip.rows'],
    type: integer(0),
    default: 0,
    description: 'How many rows to leave out at the top of each such file, empty ones included.',
  },
  csvOutputSeparator: {
    keys: ['howdah.csv.output.separator'],
    type: fieldSeparator,
    default: undefined,
    description: 'The separator of CSV or TSV output, in place of the comma or the tab.',
  },
  csvOutputHeader: {
    keys: ['howdah.csv.output.header'],
    type: boolean,
    default: true,
    description: 'Whether each file of that output opens with the names of its columns.',
  },
  csvEscapeFormulas: {
    keys: ['howdah.csv.escape.formulas'],
    type: boolean,
    default: false,
    description:
      'Whether output puts an apostrophe before text that looks like a formula, and input removes it.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** Reads and checks those keys. */
export function readCsvSettings(conf: Configuration): SettingValues<typeof csvSettings> {
  return readSettings(csvSettings, conf);
}
