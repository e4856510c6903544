import { HowdahError } from './errors.js';

/** Hadoop's configuration: names and values, all text. It never holds a secret. */
export type Configuration = Readonly<Record<string, string>>;

/** How the text of a setting becomes a value. */
export interface SettingType<T> {
  /** Completes the sentence "It must be ...". */
  readonly expected: string;
  /** Whether white space around the text is part of the value. */
  readonly keepsSpace?: boolean;
  /** The value, or `undefined` if `text` is not valid. */
  parse(text: string): T | undefined;
}

/** One configuration key, declared once beside the code that reads it. */
export interface Setting<T> {
  /** Hadoop 1.x's name first, then its later spellings. */
  readonly keys: readonly [string, ...string[]];
  readonly type: SettingType<T>;
  /** The value when no key is set. */
  readonly default: T;
  /** One sentence for the manual. */
  readonly description: string;
}

/** The values of a table of settings. */
export type SettingValues<Table> = {
  readonly [Name in keyof Table]: Table[Name] extends { readonly type: SettingType<infer T> }
    ? T | (Table[Name] extends { readonly default: infer Default } ? Default : never)
    : never;
};

/**
 * Reads a whole table of settings, so that a bad value is found before any work starts.
 * @throws `INVALID_ARGUMENT` for a bad value, or two spellings of a key that disagree.
 */
export function readSettings<Table extends Record<string, Setting<unknown>>>(
  table: Table,
  conf: Configuration,
): SettingValues<Table> {
  const values: Record<string, unknown> = {};
  for (const name in table) values[name] = read(table[name]!, conf);
  return values as SettingValues<Table>;
}

/** `base`, with the keys of `overrides` in place of its own. Setting a key overrides its other spellings too. */
export function overlay(
  settings: readonly Setting<unknown>[],
  base: Configuration,
  overrides: Configuration,
): Configuration {
  const overridden = settings.flatMap(({ keys }) =>
    keys.some((key) => key in overrides) ? keys : [],
  );
  const kept = Object.entries(base).filter(([key]) => !overridden.includes(key));
  return { ...Object.fromEntries(kept), ...overrides };
}

function read<T>({ keys, type, default: fallback }: Setting<T>, conf: Configuration): T {
  const given = keys.filter((key) => conf[key] !== undefined);
  if (given.length === 0) return fallback;
  const values = given.map((key) => {
    const text = conf[key] ?? '';
    const value = type.parse(type.keepsSpace ? text : text.trim());
    if (value !== undefined) return value;
    throw new HowdahError('INVALID_ARGUMENT', `${key} must be ${type.expected}, not "${text}".`);
  });
  if (given.length > 1 && new Set(values.map(String)).size > 1) {
    const problem = `${given.join(' and ')} are one setting, with different values. Keep one.`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
  return values[0] ?? fallback;
}

function within(min: number, max: number): string {
  return max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
}

/** Java's `Long.MAX_VALUE`, which Hadoop's users write for "no limit". */
const LARGEST_LONG = '9223372036854775807';

function numeric(
  noun: string,
  parse: (text: string) => number,
): (min: number, max?: number) => SettingType<number> {
  return (min: number, max: number = Number.MAX_SAFE_INTEGER): SettingType<number> => ({
    expected: `${noun} ${within(min, max)}`,
    parse(text) {
      const value = text === LARGEST_LONG ? Number.MAX_SAFE_INTEGER : parse(text);
      return value >= min && value <= max ? value : undefined;
    },
  });
}

function parseSize(text: string): number {
  const [, digits, unit = ''] = /^(\d+)([kmgt]?)$/i.exec(text) ?? [];
  return Number(digits) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(unit.toLowerCase());
}

/** The types that settings have. The numeric ones take their least and greatest value. */
export const settingTypes = {
  integer: numeric('a whole number', (text) => (/^[-+]?\d+$/.test(text) ? Number(text) : NaN)),
  /** A number that may have a fraction, and Java's `f` after it. */
  number: numeric('a number', (text) =>
    /^[-+]?[\d.]+(e[-+]?\d+)?[fd]?$/i.test(text) ? Number(text.replace(/[fd]$/i, '')) : NaN,
  ),
  /** A whole number that only affects speed. One outside the range is moved to its nearer end. */
  clamped: (min: number, max: number = Number.MAX_SAFE_INTEGER): SettingType<number> => ({
    expected: 'a whole number',
    parse: (text) =>
      /^[-+]?\d+$/.test(text) ? Math.min(max, Math.max(min, Number(text))) : undefined,
  }),
  /** A count of bytes, with an optional `k`, `m`, `g` or `t`. */
  size: numeric('a size in bytes (or such as 64k or 128m)', parseSize),
  boolean: {
    expected: 'true or false',
    parse: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined),
  } as SettingType<boolean>,
  text: { expected: 'text', parse: (text) => text } as SettingType<string>,
  /** The separator between two fields, such as a tab or a comma. */
  separator: {
    expected: 'at least one character',
    keepsSpace: true,
    parse: (text) => text || undefined,
  } as SettingType<string>,
  /** One of a few words. */
  oneOf: <const Word extends string>(words: readonly Word[]): SettingType<Word> => ({
    expected: `one of ${words.join(', ')}`,
    parse: (text) => words.find((word) => word === text),
  }),
};
