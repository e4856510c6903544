import { HowdahError, type Configuration } from '@howdah/contracts';
import { autoKey, autoValue, type Codec } from '@howdah/io';
import type { InputFormat } from '../formats/input-format.js';
import type { OutputFormat } from '../formats/output-format.js';
import { textInput } from '../formats/text-input.js';
import { textOutput } from '../formats/text-output.js';
import { MAX_TASKS } from '../settings.js';
import type { AnyJob, Mapper, Pair, Reducer } from './definition.js';

/** The codecs of a stream of pairs. */
export interface PairCodecs {
  /** Of its keys. */
  readonly key: Codec<unknown>;
  /** Of its values. */
  readonly value: Codec<unknown>;
}

/** A job's definition, checked and with every default filled in. */
export interface Job {
  /** Its name, if it gives one. */
  readonly name?: string;
  /** Defaults for its configuration. */
  readonly conf: Configuration;
  /** Throws to refuse a configuration. */
  readonly check?: (conf: Configuration) => void | Promise<void>;
  /** How files become records. */
  readonly input: InputFormat<unknown, unknown>;
  /** Its map. */
  readonly map: Mapper<unknown, unknown, unknown, unknown>;
  /** Its combiner, if it has one. */
  readonly combine?: Reducer<unknown, unknown, unknown, unknown>;
  /** Its reduce. */
  readonly reduce: Reducer<unknown, unknown, unknown, unknown>;
  /** Its number of reduces, unless the configuration gives one. */
  readonly reducers: number;
  /** How pairs become files. */
  readonly output: OutputFormat;
  /** The codecs of what `map` emits. */
  readonly mapOutputCodecs: PairCodecs;
  /** The codecs of what `reduce` emits. */
  readonly outputCodecs: PairCodecs;
  /** The codecs of the job's output when it runs with no reducers. */
  readonly mapOnlyCodecs: PairCodecs;
}

type Rule = readonly [expected: string, holds: (value: unknown) => boolean];

const aFunction: Rule = ['a function', (value) => typeof value === 'function'];

const hasMethod =
  (name: string) =>
  (value: unknown): boolean =>
    typeof (value as Record<string, unknown> | null)?.[name] === 'function';

const isTableOf =
  (holds: (value: unknown) => boolean) =>
  (table: unknown): boolean =>
    isObject(table) && Object.values(table).every(holds);

const aCodec: Rule = ['a codec, such as writables.text', hasMethod('hash')];

const jobRules: Record<keyof AnyJob, Rule> = {
  name: ['a string', (value) => typeof value === 'string'],
  conf: ['an object of strings', isTableOf((value) => typeof value === 'string')],
  check: aFunction,
  input: ['an input format, such as textInput', hasMethod('read')],
  map: aFunction,
  combine: aFunction,
  reduce: aFunction,
  reducers: [
    `a whole number from 0 to ${MAX_TASKS}`,
    (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= MAX_TASKS,
  ],
  output: ['an output format, such as textOutput', hasMethod('open')],
  codecs: ['an object', isObject],
};

const codecRules: Record<keyof NonNullable<AnyJob['codecs']>, Rule> = {
  mapOutputKey: aCodec,
  mapOutputValue: aCodec,
  outputKey: aCodec,
  outputValue: aCodec,
};

/**
 * Checks what a job's module exported, and fills in the defaults.
 * @throws `INVALID_JOB`
 */
export function resolveJob(exported: unknown): Job {
  if (!isObject(exported)) {
    throw invalid('The job file must have a default export: `export default { map, reduce }`.');
  }
  checkParts(exported, jobRules, '');
  const job = exported as AnyJob;
  const { codecs = {} } = job;
  checkParts(codecs, codecRules, 'codecs.');

  const mapOutputCodecs = {
    key: codecs.mapOutputKey ?? autoKey,
    value: codecs.mapOutputValue ?? autoValue,
  };
  const inherited = job.reduce ? { key: autoKey, value: autoValue } : mapOutputCodecs;
  const outputCodecs = {
    key: codecs.outputKey ?? inherited.key,
    value: codecs.outputValue ?? inherited.value,
  };
  const isMapOnly = job.map && !job.reduce && !job.combine;
  return {
    name: job.name,
    conf: job.conf ?? {},
    check: job.check,
    input: job.input ?? textInput,
    map: job.map ?? identityMap,
    combine: job.combine,
    reduce: job.reduce ?? identityReduce,
    reducers: job.reducers ?? (isMapOnly ? 0 : 1),
    output: job.output ?? textOutput,
    mapOutputCodecs,
    outputCodecs,
    mapOnlyCodecs: job.reduce ? mapOutputCodecs : outputCodecs,
  };
}

/** A misspelt part is an error: `reducer` would otherwise make a map-only job, in silence. */
function checkParts(parts: object, rules: Record<string, Rule>, prefix: string): void {
  for (const [name, value] of Object.entries(parts)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw invalid(`A job has no part called "${prefix}${name}". The choices are: ${known}.`);
    }
    const [expected, holds] = rules[name]!;
    if (value !== undefined && !holds(value)) {
      throw invalid(`The job's "${prefix}${name}" must be ${expected}.`);
    }
  }
}

function identityMap(key: unknown, value: unknown): Iterable<Pair<unknown, unknown>> {
  return [[key, value]];
}

function* identityReduce(
  key: unknown,
  values: Iterable<unknown>,
): Iterable<Pair<unknown, unknown>> {
  for (const value of values) yield [key, value];
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function invalid(message: string): HowdahError {
  return new HowdahError('INVALID_JOB', message);
}
