import { HowdahError } from '@howdah/contracts';
import type { ByteSlice } from '@howdah/io';
import type { Counter } from '../counters.js';
import type { Collector } from '@howdah/job-api';
import { NamedPair } from '@howdah/job-api/framework';
import { show } from '../job/stack-trace.js';
import { resume } from './generators.js';

type Next = Iterator<unknown>['next'];

/** Carries what a job's function returns to a collector, pausing the function while that is full. */
export class Emitter {
  constructor(
    /** Takes the pairs. */
    readonly out: Collector,
    /** Counts the pairs that go to `out`. */
    private readonly counter: Counter,
    /** The collector of a named output. A combiner has none, since it may run any number of times. */
    private readonly namedOutput?: (name: string) => Collector,
  ) {}

  /**
   * Emits all of `pairs`. It returns a promise only if it has to wait, which it seldom does.
   * @param isPlainGenerator - Whether they are known to come from a plain generator function.
   */
  emit(pairs: unknown, isPlainGenerator = false): Promise<void> | undefined {
    if (isPlainGenerator) return this.emitFrom(pairs, resume);
    const iterate =
      typeof pairs === 'object' && (pairs as Iterable<unknown> | null)?.[Symbol.iterator];
    if (!iterate) return this.emitAsync(pairs);
    const iterator = iterate.call(pairs);
    return this.emitFrom(iterator, iterator.next);
  }

  /** Emits one pair through `collectBytes`, which `out` must have. */
  emitBytes(key: ByteSlice, value: ByteSlice): Promise<void> | undefined {
    this.out.collectBytes!(key, value);
    return this.emitted();
  }

  /** Emits one pair through `collectStored`, which `out` must have. */
  emitStored(key: ByteSlice, value: ByteSlice): Promise<void> | undefined {
    this.out.collectStored!(key, value);
    return this.emitted();
  }

  private emitted(): Promise<void> | undefined {
    this.counter.increment();
    return this.out.isFull ? this.out.drain() : undefined;
  }

  private emitFrom(iterator: unknown, next: Next): Promise<void> | undefined {
    const full = this.emitUntilFull(iterator, next);
    return full && this.drainAndResume(full, iterator, next);
  }

  /** Returns the collector that has filled up, or nothing once the iterator has ended. */
  private emitUntilFull(iterator: unknown, next: Next): Collector | undefined {
    for (;;) {
      // The same call either way, but V8 makes it directly where it knows the function.
      const { done, value } = next === resume ? resume.call(iterator) : next.call(iterator);
      if (done) return value === undefined ? undefined : refuseReturnedPairs(value);
      const collector = this.collect(value);
      if (collector.isFull) return collector;
    }
  }

  private async drainAndResume(first: Collector, iterator: unknown, next: Next): Promise<void> {
    for (let full: Collector | undefined = first; full; full = this.emitUntilFull(iterator, next))
      await full.drain();
  }

  private async emitAsync(pairs: unknown): Promise<void> {
    if (pairs instanceof Promise) return this.emit(await pairs);
    if (!isAsyncIterable(pairs)) {
      const remedy =
        'Return an array of [key, value] ([] for none), or make it a generator and yield them.';
      throw mistake(`It returned ${show(pairs)}, not pairs. ${remedy}`);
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
    // Two calls on purpose. V8 fits each to the collectors that it meets, and only a combiner's takes
    // the second. One call for both would be an indirect one, for every pair.
    if (this.namedOutput) this.out.collect(pair[0], pair[1]);
    else this.out.collect(pair[0], pair[1]);
    this.counter.increment();
    return this.out;
  }

  private collectNamed(pair: unknown): Collector {
    if (!(pair instanceof NamedPair)) {
      throw mistake(
        `It emitted ${show(pair)}, which is not a pair. Yield [key, value], or return [[key, value]].`,
      );
    }
    if (!this.namedOutput)
      throw mistake('A combiner cannot write to a named output. Do that in map or in reduce.');
    const collector = this.namedOutput(pair.name);
    collector.collect(pair.key, pair.value);
    return collector;
  }
}

/** What a generator returns is not among its items, so those pairs would be lost in silence. */
function refuseReturnedPairs(returned: unknown): undefined {
  const holdsPairs = Array.isArray(returned)
    ? returned.length > 0
    : returned instanceof NamedPair || isIterable(returned) || isAsyncIterable(returned);
  if (!holdsPairs) return;
  throw mistake(
    'It is a generator, so what it returns is lost. In place of return, write yield for a pair, or yield* for several.',
  );
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

function mistake(message: string): HowdahError {
  return new HowdahError('BAD_RECORD', message);
}
