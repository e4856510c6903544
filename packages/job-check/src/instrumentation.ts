/*
 * The real data path runs the job. It is controlled and observed from outside, through the codec of the
 * map's values, which sees every pair and decides the order of those with equal keys.
 */
import { ByteWriter, compareBytes, readUtf8, type Codec } from '@howdah/io';
import type { Pair, ReduceRunner } from '@howdah/job-api';
import type { Job, PairCodecs } from '@howdah/mr-core/planning';
import { Span } from '@howdah/streaming';
import { perturbFractions } from './numbers.js';
import type { ValueOrder } from './variation.js';

type AnyCodec = Codec<unknown>;
type Runner = ReduceRunner<unknown, unknown, unknown, unknown>;
type Source = NonNullable<ReturnType<Job['sources']['get']>>;
type Group = Pair<unknown, Iterable<unknown>>;

const RANK_BYTES = 4;
const scratch = new ByteWriter();

/** A key or a value as it would be printed in a text file. */
export function printed(codec: AnyCodec, value: unknown): string {
  scratch.length = 0;
  if (value !== null) codec.print(value, scratch);
  return readUtf8(scratch.bytes, 0, scratch.length);
}

/** A pair as it would be printed in a text file. */
export function lineOf(codecs: PairCodecs, key: unknown, value: unknown): string {
  const tab = key === null || value === null ? '' : '\t';
  return printed(codecs.key, key) + tab + printed(codecs.value, value);
}

/** The bytes of a key or a value. */
export function serialised(codec: AnyCodec, value: unknown): Uint8Array {
  scratch.length = 0;
  codec.write(value, scratch);
  return scratch.bytes.slice(0, scratch.length);
}

/**
 * A codec whose values sort in `order`.
 * @param nextRank - Places each value, for an order that the values themselves do not decide.
 */
export function inOrder(codec: AnyCodec, order: ValueOrder, nextRank: () => number): AnyCodec {
  if (order === 'rising') return codec;
  if (order === 'falling')
    return { ...codec, order: { compare: (...both) => -codec.order.compare(...both) } };
  return {
    ...codec,
    write(value, out) {
      out.writeInt32(nextRank());
      codec.write(value, out);
    },
    read: (bytes, start, end) => codec.read(bytes, start + RANK_BYTES, end),
    order: { compare: compareBytes },
  };
}

/** A codec that moves each fraction by a tiny amount, in text too. */
export function perturbedCodec(codec: AnyCodec, direction: 1 | -1): AnyCodec {
  function perturbed(value: unknown): unknown {
    if (typeof value === 'number') return Number(perturbFractions(String(value), direction));
    if (typeof value === 'string') return perturbFractions(value, direction);
    if (value instanceof Span)
      return Span.fromByteString(perturbed(value.toByteString()) as string);
    if (Array.isArray(value)) return value.map(perturbed);
    if (value instanceof Map)
      return new Map([...value].map(([key, item]) => [key, perturbed(item)]));
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, perturbed(item)]));
  }
  return { ...codec, write: (value, out) => codec.write(perturbed(value), out) };
}

/** Codecs that report each pair that they store. */
export function observedCodecs(
  codecs: PairCodecs,
  report: (key: unknown, value: unknown) => void,
): PairCodecs {
  let lastKey: unknown;
  return {
    key: { ...codecs.key, write: (key, out) => codecs.key.write((lastKey = key), out) },
    value: {
      ...codecs.value,
      write(value, out) {
        codecs.value.write(value, out);
        report(lastKey, value);
      },
    },
  };
}

/** A reduce that reports each call. */
export function observedReduce(
  reduce: Job['reduce'],
  report: (key: unknown, values: readonly unknown[]) => void,
): Job['reduce'] {
  function reported(key: unknown, values: Iterable<unknown>): Iterable<unknown> {
    const all = [...values];
    report(key, all);
    return all.values();
  }
  if (typeof reduce === 'function')
    return (key, values, context) => reduce(key, reported(key, values), context);
  function* each(groups: Iterable<Group>): Iterable<Group> {
    for (const [key, values] of groups) yield [key, reported(key, values)];
  }
  return { run: (groups, context) => reduce.run(each(groups), context) };
}

/** A combiner that runs `times` over, each time on its own output, as when spills are merged. */
export function repeated({ combine, mapOutputCodecs }: Job, times: number): Job['combine'] {
  if (!combine || times === 0) return undefined;
  if (times === 1) return combine;
  const once: Runner =
    typeof combine !== 'function'
      ? combine
      : {
          async *run(groups, context) {
            for (const [key, values] of groups) yield combine(key, values, context);
          },
        };
  return {
    async *run(groups, context) {
      for (let pass = 1; pass < times; pass++)
        groups = await regroup(once.run(groups, context), mapOutputCodecs);
      yield* once.run(groups, context);
    },
  };
}

async function regroup(batches: ReturnType<Runner['run']>, codecs: PairCodecs): Promise<Group[]> {
  const groups: [key: unknown, values: unknown[]][] = [];
  let last: Uint8Array | undefined;
  for await (const pairs of batches) {
    const given = pairs instanceof Promise ? await pairs : pairs;
    for await (const [key, value] of given) {
      // Through the codecs, since a combiner may use one object for all its pairs.
      const [keyBytes, valueBytes] = [serialised(codecs.key, key), serialised(codecs.value, value)];
      if (!last || Buffer.compare(last, keyBytes) !== 0)
        groups.push([codecs.key.read(keyBytes, 0, keyBytes.length), []]);
      groups.at(-1)![1].push(codecs.value.read(valueBytes, 0, valueBytes.length));
      last = keyBytes;
    }
  }
  return groups;
}

/** `job`, changed to report how many records its map takes, and each key that its reduce takes. */
export function withProgress(job: Job, report: (count: number) => void): Job {
  const { reduce } = job;
  async function* eachBatch<T extends { length: number }>(all: AsyncIterable<T>): AsyncIterable<T> {
    for await (const batch of all) {
      report(batch.length);
      yield batch;
    }
  }
  function* eachGroup(all: Iterable<Group>): Iterable<Group> {
    for (const group of all) {
      report(1);
      yield group;
    }
  }
  const reporting = (map: Source['map']): Source['map'] =>
    typeof map === 'function'
      ? (key, value, context) => (report(1), map(key, value, context))
      : { run: (batches, context) => map.run(eachBatch(batches), context) };
  return {
    ...job,
    sources: new Map(
      [...job.sources].map(([name, { input, map }]) => [name, { input, map: reporting(map) }]),
    ),
    reduce:
      typeof reduce === 'function'
        ? (key, values, context) => (report(1), reduce(key, values, context))
        : { run: (groups, context) => reduce.run(eachGroup(groups), context) },
  };
}
