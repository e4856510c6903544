import { Observable } from 'rxjs';

/**
 * Does `work` on each item in turn and emits the results. The next item is asked for only when the
 * work on the last is done.
 *
 * This gives a stream backpressure. `from(items).pipe(concatMap(work))` would look the
 * same, but it reads as fast as it can and queues without bound.
 *
 * ```text
 * items   --a------b------c------|
 * work      [--a--][--b--][--c--]
 * result  --------A------B------C|
 * ```
 */
export function pullEach<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  work: (item: Item) => Result | Promise<Result>,
): Observable<Result> {
  return new Observable((subscriber) => {
    let isWaiting = true;
    const run = async (): Promise<void> => {
      for await (const item of items) {
        isWaiting = false;
        if (subscriber.closed) return;
        subscriber.next(await work(item));
        if (subscriber.closed) return;
        isWaiting = true;
      }
      isWaiting = false;
    };
    // The next item may never come, so a generator is told at once to stop.
    const interrupt = async (): Promise<unknown> =>
      isWaiting && (items as Partial<AsyncGenerator<Item, void>>).return?.();
    const fail = (error: unknown): void => subscriber.error(error);
    run().then(() => subscriber.complete(), fail);
    return () => void interrupt().catch(fail);
  });
}
