import type { Configuration } from '@howdah/contracts';
import { InvalidArgumentError, Option } from 'commander';

/** Parses an option that is a count of 0 or more. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** Parses an option that is a count of 1 or more. */
export function positiveNumber(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('It must be at least 1.');
  return Number(text);
}

/** Parses an option that is a list with commas, and may be repeated. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',')];
}

/** Parses an option of the form `name=value`. `form` is the example for the error message. */
export function nameAndValue(text: string, form: string): [name: string, value: string] {
  const [, name, value] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [name, value!];
}

/** Hadoop's `-D key=value`, which may be repeated. Its value is `options.define`. */
export function defineOption(): Option {
  return new Option('-D, --define <key=value>', 'set a configuration key').argParser(
    (text: string, earlier: Configuration = {}): Configuration => {
      const [key, value] = nameAndValue(text, '-D key=value');
      return { ...earlier, [key]: value };
    },
  );
}
