import { HowdahError } from '@howdah/contracts';
import type { Counter } from '../counters.js';
import type { Collector } from '../formats/output-format.js';
import { show } from '../job/stack-trace.js';

/** Carries what a job's function returns to a collector, pausing the function while that is full. */
export class Emitter {
  constructor(
    private readonly out: Collector,
    /** Counts the pairs. */
    private readonly counter: Counter,
  ) {}

  /** Emits all of `pairs`. It returns a promise only if it has to wait, which it seldom does. */
  emit(pairs: unknown): Promise<void> | undefined {
    if (!isIterable(pairs)) return this.emitAsync(pairs);
    const iterator = pairs[Symbol.iterator]();
    return this.emitUntilFull(iterator) ? undefined : this.drainAndResume(iterator);
  }

  /** Tells whether the iterator has ended. */
  private emitUntilFull(iterator: Iterator<unknown>): boolean {
    for (let step = iterator.next(); !step.done; step = iterator.next()) {
      this.collect(step.value);
      if (this.out.isFull) return false;
    }
    return true;
  }

  private async drainAndResume(iterator: Iterator<unknown>): Promise<void> {
    do await this.out.drain();
    while (!this.emitUntilFull(iterator));
  }

  private async emitAsync(pairs: unknown): Promise<void> {
    if (pairs instanceof Promise) return this.emit(await pairs);
    if (!isAsyncIterable(pairs)) {
      throw mistake(
        `It returned ${show(pairs)}, not pairs. Return an array of [key, value] ([] for none), or make it a generator and yield them.`,
      );
    }
    for await (const pair of pairs) {
      this.collect(pair);
      if (this.out.isFull) await this.out.drain();
    }
  }

  private collect(pair: unknown): void {
    if (!Array.isArray(pair) || pair.length !== 2) {
      throw mistake(
        `It emitted ${show(pair)}, which is not a pair. Yield [key, value], or return [[key, value]].`,
      );
    }
    this.out.collect(pair[0], pair[1]);
    this.counter.increment();
  }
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
