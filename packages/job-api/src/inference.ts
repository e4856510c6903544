/*
 * How `defineJob` finds a job's types. None of this exists at run time.
 *
 * Asked for the `V` of `Pair<K, V>`, TypeScript picks one of the shapes that a function emits and
 * rejects the others. So it is asked for the function's whole return type, and the keys and values
 * are taken out of that, as unions. test/type-cases has the cases that each rule here is for.
 */
import type { TaskContext } from './context.js';
import type { JobCodecs, JobDefinition, JobInput, Pair, Pairs } from './definition.js';
import type { RecordBatch } from './formats/input-format.js';

/** What a map or a reduce may return. */
export type AnyPairs = Pairs<unknown, unknown>;

/** What a cleanup may return. */
export type AnyPairsOrNone = AnyPairs | void | Promise<void>;

/** A job's `inputs`, whatever their types. */
export type AnyInputs = InputsEmitting<unknown, unknown>;

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each input reads its own types, which `defineInput` checks.
type InputsEmitting<K, V> = Readonly<Record<string, JobInput<any, any, K, V>>>;

/**
 * The type of a key or a value in a function that is written above `map`. TypeScript reads a job from
 * the top, so it does not know them yet. The name is the advice, because error messages show it.
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Nothing is known about it.
export interface WriteMapFirstOrAnnotateThisParameter {}

/** The type of a key or a value before any map has been read. With no map, records pass through. */
export type BeforeMap<PartName, FromInput> = [Extract<PartName, 'map' | 'inputs'>] extends [never]
  ? FromInput
  : WriteMapFirstOrAnnotateThisParameter;

/** The keys that functions with this return type emit, or `Otherwise` if they emit none. */
export type KeyOf<Returned, Otherwise> = Or<Widened<PairOf<Returned>[0]>, Otherwise>;

/** As {@link KeyOf}, for the values. */
export type ValueOf<Returned, Otherwise> = Or<Widened<PairOf<Returned>[1]>, Otherwise>;

/**
 * The values that all of a job's maps emit. Where they have one shape, its constants are not tags, so
 * `{ seen: false }` is a `{ seen: boolean }`, unless a parameter's annotation has given `Otherwise`.
 */
export type MapValueOf<Returned, Otherwise> = Or<
  WriteMapFirstOrAnnotateThisParameter extends Otherwise
    ? WithoutLoneTags<ValueOf<Returned, never>>
    : ValueOf<Returned, never>,
  Otherwise
>;

/** The first test keeps `any` as it is. */
type WithoutLoneTags<V> = unknown extends V ? V : Or<UnlessUnion<V, WithoutConstants<V>>, V>;

/** What the maps of a job's `inputs` return. */
export type ReturnedByInputs<Inputs> = Inputs[keyof Inputs] extends infer Input
  ? Input extends { readonly map?: infer Map }
    ? ReturnedBy<Map>
    : never
  : never;

type ReturnedBy<Map> = Map extends (...args: never) => infer Returned
  ? Returned
  : Map extends { run(...args: never): AsyncIterable<infer Returned> }
    ? Returned
    : never;

type PairOf<Returned> =
  Awaited<Returned> extends infer Settled
    ? Settled extends Iterable<infer Item> | AsyncIterable<infer Item>
      ? Extract<Item, Pair<unknown, unknown>>
      : never
    : never;

type Or<T, Otherwise> = [T] extends [never] ? Otherwise : T;

/** A map that emits `1` or `[file]` is followed by a combiner that emits any number, or any list. */
type Widened<T> = T extends number ? number : T extends [infer Only] ? Only[] : T;

/**
 * Makes TypeScript read a literal as if a `T` were expected, while it is still inferring `Returned`.
 * No function returns a symbol, so afterwards this is `never`, and allows nothing.
 */
type Hint<Returned, T> = Returned extends symbol ? T : never;

/** Where these are expected, `'user'` and `true` keep their exact types, and so can tell shapes apart. */
type Tag = '' | boolean;

/** What a map returns. An array in a pair is read as a tuple, and a tag in a value stays exact. */
type Mapped<Returned, K, V> =
  | Returned
  | Pairs<
      NoInfer<K> | Hint<Returned, []>,
      NoInfer<V> | Hint<Returned, [] | Tag[] | Record<string, Tag>>
    >;

/** What a combiner may emit. Where all values have one shape, their constants are not tags, and may change. */
type Combined<V> = V | UnlessUnion<V, WithoutConstants<V> | AsList<V>>;

/** `{ text: string }` for `{ text: '' }`. */
type WithoutConstants<V> = V extends unknown[] | Record<string, unknown>
  ? { [Name in keyof V]: V[Name] | UnlessUnion<V[Name], PrimitiveOf<V[Name]>> }
  : never;

/** `number[]` for `[number, number]`. */
type AsList<V> = V extends (infer Item)[] ? UnlessUnion<Item, Item[]> : never;

type PrimitiveOf<T> = T extends string ? string : T extends boolean ? boolean : never;

/** `Result`, or `never` if `T` is a union. */
type UnlessUnion<T, Result, Whole = T> = T extends unknown
  ? [Whole] extends [T]
    ? Result
    : never
  : never;

/** A `Mapper` or a `MapRunner`, by what it returns. */
type MapPart<KIn, VIn, Returned> =
  | ((key: KIn, value: VIn, context: TaskContext) => Returned)
  | {
      run(
        batches: AsyncIterable<RecordBatch<KIn, VIn>>,
        context: TaskContext,
      ): AsyncIterable<Returned>;
    };

/** A `Reducer` or a `ReduceRunner`, by what it returns. */
type ReducePart<K, V, Returned> =
  | ((key: K, values: Iterable<V>, context: TaskContext) => Returned)
  | { run(groups: Iterable<Pair<K, Iterable<V>>>, context: TaskContext): AsyncIterable<Returned> };

/** A {@link JobInput}, by what its map returns. */
export interface InputParts<KIn, VIn, FromMap> extends Pick<
  JobInput<KIn, VIn, never, never>,
  'input'
> {
  /** Turns one record of this input into any number of pairs. */
  readonly map?: MapPart<KIn, VIn, Mapped<FromMap, never, never>>;
}

/** A {@link JobDefinition}, by what its functions return. */
export interface JobParts<
  KIn,
  VIn,
  K,
  V,
  FromMap,
  FromCleanupMap,
  Inputs,
  FromReduce,
  FromCleanupReduce,
> extends Omit<
  JobDefinition<KIn, VIn, K, V>,
  'map' | 'inputs' | 'cleanupMap' | 'combine' | 'reduce' | 'cleanupReduce' | 'codecs'
> {
  /** Turns one input record into any number of pairs. By default, records pass through unchanged. */
  readonly map?: MapPart<KIn, VIn, Mapped<FromMap, K, V>>;
  /** In place of `input` and `map`: several inputs by name, each made with `defineInput`. */
  readonly inputs?: Inputs | InputsEmitting<NoInfer<K>, NoInfer<V>>;
  /** Runs after a map task's last record, and may emit pairs. */
  readonly cleanupMap?: (
    context: TaskContext,
  ) => Mapped<FromCleanupMap, K, V> | void | Promise<void>;
  /** Shrinks map output. It may run any number of times, and must emit pairs like the map's. */
  readonly combine?: ReducePart<K, V, Pairs<NoInfer<K>, NoInfer<Combined<V>>>>;
  /** Turns all the values of one key into any number of pairs. It gets the keys in order. */
  readonly reduce?: ReducePart<K, V, FromReduce | AnyPairs>;
  /** Runs after a reduce task's last key, and may emit pairs. */
  readonly cleanupReduce?: (context: TaskContext) => FromCleanupReduce | AnyPairsOrNone;
  /** Needed only for Hadoop's exact Writables, or for a type of the job's own. */
  readonly codecs?: JobCodecs<
    K,
    V,
    NoInfer<KeyOf<FromReduce | FromCleanupReduce, K>>,
    NoInfer<ValueOf<FromReduce | FromCleanupReduce, V>>
  >;
}
