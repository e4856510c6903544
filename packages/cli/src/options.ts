import type { Configuration } from '@howdah/contracts';
import { InvalidArgumentError, Option } from 'commander';

/** Parses an option that counts something. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** Hadoop's `-D key=value`, which may be repeated. Its value is `options.define`. */
export function defineOption(): Option {
  return new Option('-D, --define <key=value>', 'set a configuration key').argParser(
    (text: string, earlier: Configuration = {}): Configuration => {
      const [, key, value] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
      if (key === undefined) throw new InvalidArgumentError('Write it as -D key=value.');
      return { ...earlier, [key]: value! };
    },
  );
}
