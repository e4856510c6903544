import { Observable } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { expect } from 'vitest';

/** A test body that runs in RxJS's virtual time. It is given RxJS's helpers, and the clock. */
export function marbles(body) {
  return () => {
    const clock = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
    clock.run((helpers) => body({ ...helpers, clock }));
  };
}

/** A function whose every call gives the next of `items$`, as a channel's `receive` does. */
export function inbox(items$) {
  const [items, waiting] = [[], []];
  function deliver() {
    while (items.length > 0 && waiting.length > 0) {
      const subscriber = waiting.shift();
      subscriber.next(items.shift());
      subscriber.complete();
    }
  }
  items$.subscribe((item) => {
    items.push(item);
    deliver();
  });
  return () =>
    new Observable((subscriber) => {
      waiting.push(subscriber);
      deliver();
    });
}
