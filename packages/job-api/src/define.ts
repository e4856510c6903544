import type { JobDefinition, JobInput } from './definition.js';
import type {
  AnyInputs,
  AnyPairs,
  AnyPairsOrNone,
  BeforeMap,
  InputParts,
  JobParts,
  KeyOf,
  MapValueOf,
  ReturnedByInputs,
  ValueOf,
} from './inference.js';

/**
 * Gives a job its types, and does nothing else: a plain object works as well. The parts are those of
 * {@link JobDefinition}.
 *
 * ```text
 * input --KIn, VIn--> map --K, V--> combine, partition, sort, group --K, V--> reduce --> output
 * ```
 *
 * TypeScript infers every type argument, from the top of the job down. So write `map` above the parts
 * that get its pairs, or annotate their parameters.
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
 *
 * @see [Writing jobs](manual:writing-jobs#types)
 */
export function defineJob<
  KIn = number,
  VIn = string,
  PartName extends keyof JobDefinition = never,
  K = BeforeMap<PartName, KIn>,
  V = BeforeMap<PartName, VIn>,
  FromMap extends AnyPairs = never,
  FromCleanupMap extends AnyPairsOrNone = never,
  Inputs extends AnyInputs = never,
  FromReduce extends AnyPairs = never,
  FromCleanupReduce extends AnyPairsOrNone = never,
>(
  job: JobParts<
    KIn,
    VIn,
    KeyOf<FromMap | FromCleanupMap | ReturnedByInputs<Inputs>, K>,
    MapValueOf<FromMap | FromCleanupMap | ReturnedByInputs<Inputs>, V>,
    FromMap,
    FromCleanupMap,
    Inputs,
    FromReduce,
    FromCleanupReduce
  > & { readonly [Name in PartName]?: unknown },
): InferredJob<
  KIn,
  VIn,
  KeyOf<FromMap | FromCleanupMap | ReturnedByInputs<Inputs>, K>,
  MapValueOf<FromMap | FromCleanupMap | ReturnedByInputs<Inputs>, V>,
  FromReduce | FromCleanupReduce
> {
  return job as never;
}

/** With no reduce, a job's output is that of its map. */
type InferredJob<KIn, VIn, K, V, FromReduce> = JobDefinition<
  KIn,
  VIn,
  K,
  V,
  KeyOf<FromReduce, K>,
  ValueOf<FromReduce, V>
>;

/**
 * Gives one of a job's `inputs` its types, and does nothing else. Each input may emit values of its own
 * type, and `reduce` gets their union.
 *
 * @example
 * ```ts
 * const users = defineInput({
 *   input: csvInput.with({ columns: ['id', 'name'] }),
 *   map: (_offset, { id, name }) => [[id, { tag: 'user', name }]],
 * });
 * ```
 *
 * @see [Several inputs](manual:more-jobs#several-inputs)
 */
export function defineInput<KIn = number, VIn = string, FromMap extends AnyPairs = never>(
  input: InputParts<KIn, VIn, FromMap>,
): JobInput<
  NoInfer<KIn>,
  NoInfer<VIn>,
  KeyOf<FromMap, NoInfer<KIn>>,
  ValueOf<FromMap, NoInfer<VIn>>
> {
  return input as never;
}
