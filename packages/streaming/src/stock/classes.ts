/* Hadoop's stock classes, which a Streaming job may name in place of a command. */
import { HowdahError } from '@howdah/contracts';
import type { Mapper, Pair, Reducer } from '@howdah/job-api';
import type { Role } from '../scripts/script.js';
import type { StreamingSettings } from '../settings.js';
import { Span } from '../span.js';
import { aggregateReducer, combineAggregates, sumLongs } from './aggregate.js';
import { fieldSelector } from './field-selection.js';
import { keyFieldPartitioner } from './key-fields.js';

const HADOOP_PACKAGE = /^org\.apache\.hadoop\.(?:[a-z]+\.)+(?=[A-Z]\w*$)/;
/** A class of the user's own, such as `com.example.MyMapper`. `my.script.R` is not one. */
const JAVA_CLASS = /^([a-z]\w*\.){2,}[A-Z][a-z]\w*$/;
const ONE = Span.fromByteString('1');

/** A mapper of records that are bytes. A key may be a line's offset. */
export type StockMapper = Mapper<Uint8Array | number, Uint8Array, Span, Span>;

/** A reducer or a combiner. */
export type StockReducer = Reducer<Span, Span, Span, Span>;

/** Makes each class of one role. `undefined` stands for what the job does anyway. */
type Classes<Part> = Readonly<Record<string, (settings: StreamingSettings) => Part | undefined>>;

const byDefault = (): undefined => undefined;

const mappers: Classes<StockMapper> = {
  IdentityMapper: byDefault,
  Mapper: byDefault,
  InverseMapper: () => (key, value) => [[new Span(value), spanOfKey(key)]],
  TokenCountMapper: () => countTokens,
  TokenCounterMapper: () => countTokens,
  FieldSelectionMapReduce({ mapSelection, selectionSeparator }) {
    const select = fieldSelector(mapSelection, selectionSeparator);
    return (key, value) => [
      select([...(typeof key === 'number' ? [] : [new Span(key)]), new Span(value)]),
    ];
  },
};

const combiners: Classes<StockReducer> = {
  IdentityReducer: byDefault,
  Reducer: byDefault,
  LongSumReducer: () => sumLongs,
  IntSumReducer: () => sumLongs,
  aggregate: () => combineAggregates,
  ValueAggregatorCombiner: () => combineAggregates,
};

const reducers: Classes<StockReducer> = {
  IdentityReducer: byDefault,
  Reducer: byDefault,
  LongSumReducer: () => sumLongs,
  IntSumReducer: () => sumLongs,
  aggregate: ({ maxUniqueValues }) => aggregateReducer(maxUniqueValues),
  ValueAggregatorReducer: ({ maxUniqueValues }) => aggregateReducer(maxUniqueValues),
  FieldSelectionMapReduce({ reduceSelection, selectionSeparator }) {
    const select = fieldSelector(reduceSelection, selectionSeparator);
    return function* (key, values) {
      for (const value of values) yield select([key, value]);
    };
  },
};

const partitioners: Classes<(key: Span, reducers: number) => number> = {
  HashPartitioner: byDefault,
  KeyFieldBasedPartitioner: ({ partitionFields, partitionerOptions, keyFieldSeparator }) =>
    keyFieldPartitioner(
      partitionFields > 0 ? `-k1,${partitionFields}` : partitionerOptions,
      keyFieldSeparator,
    ),
};

/** The classes that can be named for each role, by their names without the package. */
export const stockClasses = {
  mapper: mappers,
  combiner: combiners,
  reducer: reducers,
  partitioner: partitioners,
} as const satisfies Record<Role, Classes<unknown>>;

/** A class's name without Hadoop's package. */
export function shortName(className: string): string {
  return className.replace(HADOOP_PACKAGE, '');
}

/**
 * The stock class that `given` names, or `undefined` if it is a command.
 * @throws `UNSUPPORTED` for any other Java class.
 */
export function classNamed(role: Role, given: string): string | undefined {
  const name = shortName(given);
  // The new API's `Mapper` and `Reducer` could be the names of programs.
  const couldBeProgram = name === given && /^(Mapper|Reducer)$/.test(name);
  if (Object.hasOwn(stockClasses[role], name) && !couldBeProgram) return name;
  if (name === given && !JAVA_CLASS.test(given)) return undefined;
  const known = Object.keys(stockClasses[role]).join(', ');
  const problem = `Howdah runs no Java, and has no ${role} of its own called ${given}.`;
  throw new HowdahError('UNSUPPORTED', `${problem} Give a command, or one of Hadoop's ${known}.`);
}

function spanOfKey(key: Uint8Array | number): Span {
  return typeof key === 'number' ? Span.fromByteString(String(key)) : new Span(key);
}

function countTokens(_key: unknown, value: Uint8Array): Pair<Span, Span>[] {
  const tokens = new Span(value).toByteString().match(/[^ \t\n\r\f]+/g) ?? [];
  return tokens.map((token) => [Span.fromByteString(token), ONE]);
}
