/*
 * `howdah.input.encoding` is a list with commas: a label for the input as a whole, then any number of
 * `INPUT=label`, as in `windows-1252,tokyo.csv=shift_jis`.
 */
import { HowdahError, parentPath, type Configuration } from '@howdah/contracts';
import { strictDecoder } from '@howdah/io';
import { formatSettings, readFormatSettings } from './settings.js';
import type { InputFile } from './input-format.js';

const WILDCARD = /[*?]/;

/** A file of a job's input. */
type NamedFile = Pick<InputFile, 'path' | 'inputName'>;

/** One `INPUT=label`. */
interface Rule {
  /** As it was written. */
  readonly text: string;
  /** The name of one of the job's inputs, or the end of the path of a file or a folder. */
  readonly input: string;
  readonly label: string;
}

/** The standard name of the encoding that the job declares for a file. The last matching rule wins. */
export function declaredEncoding(file: NamedFile, conf: Configuration): string {
  const { label, rules } = readEncodings(conf);
  const rule = rules.findLast(
    ({ input }) => input === file.inputName || matchingPaths(input, file.path).length > 0,
  );
  return strictDecoder(rule?.label ?? label).encoding;
}

/** `conf`, with `label` if that is given as the encoding of the files that no `INPUT=label` names. */
export function withEncoding(conf: Configuration, label: string | undefined): Configuration {
  if (label === undefined) return conf;
  const rules = readEncodings(conf).rules.map(({ text }) => text);
  return { ...conf, [formatSettings.encoding.keys[0]]: [label, ...rules].join(',') };
}

/**
 * Checks each `INPUT=label` against all the files of a job.
 * @throws `INVALID_ARGUMENT` if it names none of them, or might mean either of two places.
 */
export function checkEncodings(files: readonly NamedFile[], conf: Configuration): void {
  for (const { text, input, label } of readEncodings(conf).rules) {
    strictDecoder(label);
    if (files.some(({ inputName }) => inputName === input)) continue;
    const [first, second] = new Set(files.flatMap(({ path }) => matchingPaths(input, path)));
    if (first === undefined) {
      const remedy =
        'Before the = put the name of an input, or the path of one of its files or folders.';
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `The encoding ${text} fits no input file. ${remedy}`,
      );
    }
    if (second !== undefined && !WILDCARD.test(input)) {
      const problem = `The encoding ${text} fits both ${first} and ${second}.`;
      throw new HowdahError(
        'INVALID_ARGUMENT',
        `${problem} Give the whole path of each that is meant.`,
      );
    }
  }
}

function readEncodings(conf: Configuration): { label: string; rules: Rule[] } {
  const { encoding } = readFormatSettings(conf);
  const [, label = 'utf-8', rest = ''] = /^(?:([\w.:-]+)(?:,|$))?(.*)$/s.exec(encoding) ?? [];
  // A path may hold commas and equals signs too, but a label holds neither of them and no slash.
  const rules = [...rest.matchAll(/(.+?)=([\w.:-]+)(?:,|$)/gsy)].map(
    ([, input = '', label = '']) => ({
      text: `${input}=${label}`,
      input,
      label,
    }),
  );
  const isWhole = rules.map(({ text }) => text).join(',') === rest && encoding !== '';
  return isWhole ? { label, rules } : { label: encoding, rules: [] };
}

/** Which of `path` and the folders above it have a path that ends as `input` says. */
function matchingPaths(input: string, path: string): string[] {
  const bare = input.replace(/^(file|hdfs|webhdfs):(\/\/[^/]*)?/, '');
  const names = bare.split('/').filter((name) => !/^\.{0,2}$/.test(name));
  const places: string[] = [];
  for (let place = path; place !== '/' && names.length > 0; place = parentPath(place)) {
    const own = place.slice(1).split('/');
    const end = bare.startsWith('/') ? own : own.slice(-names.length);
    if (
      end.length === names.length &&
      names.every((name, i) => matchesWildcards(name, end[i] ?? ''))
    )
      places.push(place);
  }
  return places;
}

function matchesWildcards(pattern: string, name: string): boolean {
  if (!WILDCARD.test(pattern)) return pattern === name;
  const escaped = pattern.replace(/[$()+.[\\\]^{|}]/g, '\\$&');
  return new RegExp(`^${escaped.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'su').test(name);
}
