import { HowdahError } from '@howdah/contracts';
import type { Collector } from '@howdah/job-api';
import { NamedPair } from '@howdah/job-api/framework';
import type { Counter } from '../counters.js';
import { show } from '../job/stack-trace.js';

/** Passes the pairs that a job's function yields to a collector, and pauses the function while that is full. */
export class Emitter {
  constructor(
    readonly out: Collector,
    /** Counts the pairs that go to `out`. */
    private readonly counter: Counter,
    /** The collector of a named output. A combiner has none, since it may run any number of times. */
    private readonly namedOutput?: (name: string) => Collector,
  ) {}

  /**
   * Emits all of `pairs`: an iterable, an async iterable, or a promise of one. It returns a promise
   * only if it has to wait, which is rare, because a promise for each record would be slow.
   */
  emit(pairs: unknown): Promise<void> | undefined {
    const iterate =
      typeof pairs === 'object' && (pairs as Iterable<unknown> | null)?.[Symbol.iterator];
    if (!iterate) return this.emitAsync(pairs);
    const iterator = iterate.call(pairs);
    const full = this.emitUntilFull(iterator);
    return full && this.drainAndResume(full, iterator);
  }

  /** For a caller that has given a pair to `out` itself. It returns a promise only if it has to wait. */
  countAndDrain(): Promise<void> | undefined {
    this.counter.increment();
    return this.out.isFull ? this.out.drain() : undefined;
  }

  /** Returns the collector that has filled up, or nothing once the iterator has ended. */
  private emitUntilFull(iterator: Iterator<unknown>): Collector | undefined {
    // Not for...of: leaving that loop would close the generator, which must continue later.
    for (;;) {
      const { done, value } = iterator.next();
      if (done) return value === undefined ? undefined : refuseReturnedPairs(value);
      const collector = this.collect(value);
      if (collector.isFull) return collector;
    }
  }

  private async drainAndResume(first: Collector, iterator: Iterator<unknown>): Promise<void> {
    for (let full: Collector | undefined = first; full; full = this.emitUntilFull(iterator))
      await full.drain();
  }

  private async emitAsync(pairs: unknown): Promise<void> {
    if (pairs instanceof Promise) return this.emit(await pairs);
    if (!isAsyncIterable(pairs)) {
      const remedy =
        'Return an array of [key, value] ([] for none), or make it a generator and yield them.';
      throw badRecord(`It returned ${show(pairs)}, not pairs. ${remedy}`);
    }
    const iterator = pairs[Symbol.asyncIterator]();
    let step = await iterator.next();
    for (; !step.done; step = await iterator.next()) {
      const collector = this.collect(step.value);
      if (collector.isFull) await collector.drain();
    }
    refuseReturnedPairs(step.value);
  }

  /** Returns the collector that took the pair. */
  private collect(pair: unknown): Collector {
    if (!Array.isArray(pair) || pair.length !== 2) return this.collectNamed(pair);
    this.out.collect(pair[0], pair[1]);
    this.counter.increment();
    return this.out;
  }

  private collectNamed(pair: unknown): Collector {
    if (!(pair instanceof NamedPair)) {
      throw badRecord(
        `It emitted ${show(pair)}, which is not a pair. Yield [key, value], or return [[key, value]].`,
      );
    }
    if (!this.namedOutput)
      throw badRecord('A combiner cannot write to a named output. Do that in map or in reduce.');
    const collector = this.namedOutput(pair.name);
    collector.collect(pair.key, pair.value);
    return collector;
  }
}

/** What a generator returns is not among its items, so those pairs would be lost without an error. */
function refuseReturnedPairs(returned: unknown): undefined {
  const holdsPairs = Array.isArray(returned)
    ? returned.length > 0
    : returned instanceof NamedPair || isIterable(returned) || isAsyncIterable(returned);
  if (!holdsPairs) return;
  throw badRecord(
    'It is a generator, so what it returns is lost. In place of return, write yield for a pair, or yield* for several.',
  );
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

function badRecord(message: string): HowdahError {
  return new HowdahError('BAD_RECORD', message);
}
