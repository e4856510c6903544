import type { Configuration } from '@howdah/contracts';
import { autoKey, autoValue, type Codec } from '@howdah/io';
import {
  textInput,
  textOutput,
  type AnyJob,
  type JobDefinition,
  type JobInput,
  type OutputFormat,
  type Pair,
} from '@howdah/job-api';

/** A job's definition as the framework sees it: it never looks inside a key or a value. */
export type Parts = JobDefinition<unknown, unknown, unknown, unknown, unknown, unknown>;

/** A format, and the map of its records. */
export type Source = Required<JobInput<unknown, unknown, unknown, unknown>>;

/** The codecs of a stream of pairs. */
export interface PairCodecs {
  readonly key: Codec<unknown>;
  readonly value: Codec<unknown>;
}

/** A job's definition with every default filled in. */
export interface Job extends Omit<Parts, 'input' | 'map' | 'inputs' | 'outputs' | 'codecs'> {
  readonly conf: Configuration;
  /** Its inputs by name. A job with only one has it under `undefined`. */
  readonly sources: ReadonlyMap<string | undefined, Source>;
  /** The identity, if the definition has none. */
  readonly reduce: NonNullable<Parts['reduce']>;
  /** Whether it has nothing for reducers to do. */
  readonly isMapOnly: boolean;
  readonly output: OutputFormat;
  /** The format of a named output. */
  readonly namedOutput: (name: string) => OutputFormat;
  /** The codecs of what `map` emits. */
  readonly mapOutputCodecs: PairCodecs;
  /** The codecs of what `reduce` emits. */
  readonly outputCodecs: PairCodecs;
  /** The codecs of the job's output when it runs with no reducers. */
  readonly mapOnlyCodecs: PairCodecs;
}

/** The codecs of a job that declares none. */
export const autoCodecs: PairCodecs = { key: autoKey, value: autoValue };

/** Fills in a job's defaults. */
export function resolveJob({
  input,
  map,
  inputs,
  outputs = {},
  codecs = {},
  ...parts
}: AnyJob): Job {
  const mapOutputCodecs = {
    key: codecs.mapOutputKey ?? autoKey,
    value: codecs.mapOutputValue ?? autoValue,
  };
  const inherited = parts.reduce ? autoCodecs : mapOutputCodecs;
  const outputCodecs = {
    key: codecs.outputKey ?? inherited.key,
    value: codecs.outputValue ?? inherited.value,
  };
  const named = inputs ? Object.entries(inputs) : [[undefined, { input, map }] as const];
  const { combine, partition, sort, group, reduce, setupReduce, cleanupReduce } = parts;
  const hasReduceSide = [combine, partition, sort, group, reduce, setupReduce, cleanupReduce].some(
    Boolean,
  );
  const formats = new Map(Object.entries(outputs));
  return {
    ...parts,
    conf: parts.conf ?? {},
    sources: new Map(
      named.map(([name, { input = textInput, map = identityMap }]) => [name, { input, map }]),
    ),
    reduce: reduce ?? identityReduce,
    isMapOnly: !hasReduceSide && named.some(([, source]) => source.map),
    output: parts.output ?? textOutput,
    namedOutput: (name) =>
      formats.get(name) ?? formats.get(name.replace(/\/.*/s, '')) ?? textOutput,
    mapOutputCodecs,
    outputCodecs,
    mapOnlyCodecs: reduce ? mapOutputCodecs : outputCodecs,
  };
}

/** The map of a job that has none. */
export function identityMap(key: unknown, value: unknown): Iterable<Pair<unknown, unknown>> {
  return [[key, value]];
}

/** The reduce of a job that has none. */
export function* identityReduce(
  key: unknown,
  values: Iterable<unknown>,
): Iterable<Pair<unknown, unknown>> {
  for (const value of values) yield [key, value];
}
