/* `-reducer aggregate`: each key is `Function:id`, and names what to do with its values. */
import { HowdahError } from '@howdah/contracts';
import { ByteWriter, readUtf8, writables } from '@howdah/io';
import type { Pair, Reducer } from '@howdah/job-api';
import { showRecord } from '@howdah/mr-core/engine';
import { Span } from '../span.js';

/** Hadoop's `ValueAggregator`. Values are byte strings, and come in byte order. */
interface Aggregator {
  /** Fewer values that stand for these, for a combiner to emit. */
  combine(values: Iterable<string>): Iterable<string>;
  /** The result. */
  report(values: Iterable<string>, maxUniqueValues: number): string;
}

const aggregators: Readonly<Record<string, Aggregator>> = {
  LongValueSum: folding(parseLong, (a, b) => a + b, String),
  LongValueMax: folding(parseLong, (a, b) => (a > b ? a : b), String),
  LongValueMin: folding(parseLong, (a, b) => (a < b ? a : b), String),
  DoubleValueSum: folding(parseDouble, (a, b) => a + b, doubleText),
  StringValueMax: folding(String, (a, b) => (a > b ? a : b), String),
  StringValueMin: folding(String, (a, b) => (a < b ? a : b), String),
  UniqValueCount: {
    combine: distinct,
    report(values, maxUniqueValues) {
      const unique = distinct(values);
      let count = 0;
      while (count < maxUniqueValues && !unique.next().done) count++;
      return String(count);
    },
  },
  ValueHistogram: {
    combine: (values) => [...tally(values)].map(([value, count]) => `${value}\t${count}`),
    report: (values) => summarise([...tally(values).values()]),
  },
};

/** The combiner that `aggregate` brings with it. */
export function* combineAggregates(key: Span, values: Iterable<Span>): Iterable<Pair<Span, Span>> {
  const [aggregator] = parseKey(key);
  for (const value of aggregator.combine(byteStrings(values)))
    yield [key, Span.fromByteString(value)];
}

/** The reducer: it emits the id and its result. */
export function aggregateReducer(maxUniqueValues = Infinity): Reducer<Span, Span, Span, Span> {
  return (key, values) => {
    const [aggregator, id] = parseKey(key);
    return [[id, Span.fromByteString(aggregator.report(byteStrings(values), maxUniqueValues))]];
  };
}

/** Hadoop's `LongSumReducer`. */
export function sumLongs(key: Span, values: Iterable<Span>): Iterable<Pair<Span, Span>> {
  return [
    [key, Span.fromByteString(aggregators.LongValueSum!.report(byteStrings(values), Infinity))],
  ];
}

function parseKey(key: Span): [Aggregator, id: Span] {
  const [, name = ''] = /^(\w+):/.exec(key.toByteString()) ?? [];
  if (Object.hasOwn(aggregators, name)) {
    return [aggregators[name]!, new Span(key.bytes, key.start + name.length + 1, key.end)];
  }
  const known = Object.keys(aggregators).join(', ');
  throw new HowdahError(
    'BAD_RECORD',
    `For aggregate, a key is Function:id, and the functions are ${known}.`,
  );
}

function* byteStrings(values: Iterable<Span>): Iterable<string> {
  for (const value of values) yield value.toByteString();
}

function folding<T>(
  parse: (text: string) => T,
  fold: (a: T, b: T) => T,
  print: (result: T) => string,
): Aggregator {
  function report(values: Iterable<string>): string {
    let result: T | undefined;
    for (const value of values)
      result = result === undefined ? parse(value) : fold(result, parse(value));
    return print(result!);
  }
  return { report, combine: (values) => [report(values)] };
}

function* distinct(sorted: Iterable<string>): Generator<string, void> {
  let last: string | undefined;
  for (const value of sorted) if (value !== last) yield (last = value);
}

/** A value may end in a tab and the number of times that it counts. */
function tally(values: Iterable<string>): Map<string, bigint> {
  const counts = new Map<string, bigint>();
  for (const text of values) {
    const tab = text.lastIndexOf('\t');
    const [value, count] =
      tab < 0 ? [text, 1n] : [text.slice(0, tab), parseLong(text.slice(tab + 1))];
    counts.set(value, (counts.get(value) ?? 0n) + count);
  }
  return counts;
}

/** How many values there are; then the least, median, greatest, mean and deviation of their counts. */
function summarise(counts: bigint[]): string {
  counts.sort((a, b) => Number(a - b));
  const { length } = counts;
  const mean = Number(counts.reduce((a, b) => a + b)) / length;
  const variance = counts.reduce((sum, count) => sum + (Number(count) - mean) ** 2, 0) / length;
  const exact = [length, counts[0], counts[length >> 1], counts.at(-1)];
  return [...exact, doubleText(mean), doubleText(Math.sqrt(variance))].join('\t');
}

function parseLong(text: string): bigint {
  if (/^\s*[+-]?\d+\s*$/.test(text)) return BigInt(text);
  throw parseError('whole number', text);
}

function parseDouble(text: string): number {
  if (/^\s*[+-]?((\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?|Infinity|NaN)\s*$/.test(text))
    return Number(text);
  throw parseError('number', text);
}

function parseError(kind: string, text: string): HowdahError {
  return new HowdahError(
    'BAD_RECORD',
    `The value ${showRecord(Buffer.from(text, 'latin1'))} is not a ${kind}.`,
  );
}

function doubleText(value: number): string {
  const out = new ByteWriter(32);
  writables.double.print(value, out);
  return readUtf8(out.written());
}
