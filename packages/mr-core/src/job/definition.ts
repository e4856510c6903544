import type { Configuration } from '@howdah/contracts';
import type { Codec } from '@howdah/io';
import type { InputFormat } from '../formats/input-format.js';
import type { OutputFormat } from '../formats/output-format.js';

/** A key and a value. */
export type Pair<K, V> = readonly [K, V];

/**
 * What a job's function returns: an array, a generator or any other iterable, sync or async. It is
 * read one pair at a time, and paused while the framework's buffer is full.
 */
export type Pairs<K, V> =
  Iterable<Pair<K, V>> | AsyncIterable<Pair<K, V>> | Promise<Iterable<Pair<K, V>>>;

/** The last argument of a job's functions. */
export interface TaskContext {
  /** The job's configuration, with every `-D key=value`. */
  readonly conf: Configuration;
  /** The id of the attempt that is running. */
  readonly attempt: string;
  /** The task's number among the job's maps, or among its reduces. */
  readonly partition: number;
  /** The path of the file that a map is reading; `undefined` in a reduce. */
  readonly inputFile: string | undefined;
  /** A counter of the job's own. Only attempts that succeed are counted. */
  counter(group: string, name: string): { increment(by?: number | bigint): void };
  /** Says what the task is doing, for people who watch the job. */
  setStatus(message: string): void;
  /** Says that the task is alive, during long work on one record. */
  progress(): void;
}

/** Turns one input record into any number of pairs. */
export type Mapper<KIn, VIn, K, V> = (key: KIn, value: VIn, context: TaskContext) => Pairs<K, V>;

/**
 * Turns all the values of one key into any number of pairs. The values may be more than memory
 * holds, so they can be looped over only once, and only during the call.
 */
export type Reducer<K, V, KOut, VOut> = (
  key: K,
  values: Iterable<V>,
  context: TaskContext,
) => Pairs<KOut, VOut>;

/** `number` for `1`, so that a map may yield `[word, 1] as const` and a combiner any total. */
export type Widened<T> = T extends number ? number : T;

/** A MapReduce job. Every part is optional. */
export interface JobDefinition<KIn = number, VIn = string, K = KIn, V = VIn, KOut = K, VOut = V> {
  /** A name for people; by default, that of the job's file. */
  readonly name?: string;
  /** Defaults for the job's configuration. `-D` overrides them. */
  readonly conf?: Configuration;
  /** Runs once, before the job is submitted. It throws to refuse a bad configuration. */
  readonly check?: (conf: Configuration) => void | Promise<void>;
  /** How files become records. By default, each line with its byte offset. */
  readonly input?: InputFormat<KIn, VIn>;
  /** By default, records pass through unchanged. */
  readonly map?: Mapper<KIn, VIn, K, V>;
  /**
   * Shrinks map output before it is sent. It may run any number of times, none included, on any
   * part of a key's values and on its own output; the job's result must be the same regardless.
   * Sums and maxima are safe; counts and averages are not. It must not change the key.
   */
  readonly combine?: Reducer<Widened<K>, Widened<V>, Widened<K>, Widened<V>>;
  /** Gets the keys in order. A job with a `map` and neither this nor `combine` is map-only. */
  readonly reduce?: Reducer<Widened<K>, Widened<V>, KOut, VOut>;
  /** How many reduce tasks, and so part files, unless `--reducers` says otherwise. */
  readonly reducers?: number;
  /** How pairs become files. By default, a line for each: key, tab, value. */
  readonly output?: OutputFormat;
  /** Needed only for Hadoop's exact Writables, or for a type of the job's own. */
  readonly codecs?: JobCodecs<Widened<K>, Widened<V>, Widened<KOut>, Widened<VOut>>;
}

/** How a job's keys and values are stored. Those left out take any plain JavaScript value. */
export interface JobCodecs<K, V, KOut, VOut> {
  /** The keys that `map` emits. It decides their order and their reducer. */
  readonly mapOutputKey?: Codec<K>;
  /** The values that `map` emits. */
  readonly mapOutputValue?: Codec<V>;
  /** The keys that `reduce` emits. */
  readonly outputKey?: Codec<KOut>;
  /** The values that `reduce` emits. */
  readonly outputValue?: Codec<VOut>;
}

/**
 * Gives a job its types, and does nothing else: a plain object works as well.
 *
 * @example
 * ```ts
 * export default defineJob({
 *   *map(_offset, line) {
 *     for (const word of line.match(/\S+/g) ?? []) yield [word.length, word];
 *   },
 *   *reduce(length, words) {
 *     yield [length, new Set(words).size];
 *   },
 * });
 * ```
 */
export function defineJob<KIn = number, VIn = string, K = KIn, V = VIn, KOut = K, VOut = V>(
  job: JobDefinition<KIn, VIn, K, V, KOut, VOut>,
): JobDefinition<KIn, VIn, K, V, KOut, VOut> {
  return job;
}

/** A job, whatever its types. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each type is both taken and given.
export type AnyJob = JobDefinition<any, any, any, any, any, any>;
