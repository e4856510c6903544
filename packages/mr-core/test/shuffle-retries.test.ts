import { TestScheduler } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { FetchFailure } from '../src/shuffle/copier.js';
import { copyEachMap } from '../src/shuffle/shuffle.js';

/** The attempts that finish. `A` is a second attempt of the same map as `a`. */
const completions = {
  a: { map: 0, attempt: 'a' },
  A: { map: 0, attempt: 'A' },
  b: { map: 1, attempt: 'b' },
  c: { map: 2, attempt: 'c' },
};

/**
 * Checks when each output arrives, and returns when each copy started. One character is 1 ms.
 * @param copies - For each attempt, the marbles of its copies in turn. `#` is a fetch failure.
 */
function check({
  finished,
  copies,
  copied,
  parallelCopies = 5,
  error = new FetchFailure('reset'),
}) {
  const clock = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  const [started, reported] = [[], []];
  clock.run(({ cold, hot, expectObservable }) => {
    const copied$ = copyEachMap(hot(finished, completions), {
      copy({ attempt }) {
        started.push(`${attempt} at ${clock.now()}`);
        return cold(copies[attempt].shift(), undefined, error);
      },
      onFetchFailure: ({ attempt }) => reported.push(attempt),
      parallelCopies,
      clock,
    });
    expectObservable(copied$).toBe(copied, undefined, error);
  });
  return { started, reported: reported.join('') };
}

test('copies start as maps finish, and only a few run at once', () => {
  const { started } = check({
    finished: 'abc',
    copies: { a: ['----(a|)'], b: ['----(b|)'], c: ['----(c|)'] },
    copied: '----ab--c',
    parallelCopies: 2,
  });
  expect(started).toEqual(['a at 0', 'b at 1', 'c at 4']);
});

test('a failed copy is reported, and retried after a delay that doubles from 250 ms up to 4 s', () => {
  const { started, reported } = check({
    finished: 'a',
    copies: { a: [...'######', '(a|)'] },
    copied: '11750ms a',
  });
  expect(started).toEqual([0, 250, 750, 1750, 3750, 7750, 11750].map((ms) => `a at ${ms}`));
  expect(reported).toBe('aaaaaa');
});

test('a map that waits for its retry does not occupy a copier', () => {
  check({
    finished: 'ab',
    copies: { a: ['#', '(a|)'], b: ['(b|)'] },
    copied: '-b 248ms a',
    parallelCopies: 1,
  });
});

test('a map that has run again is copied at once, and its delay starts again from 250 ms', () => {
  const { started, reported } = check({
    finished: 'a 999ms A',
    copies: { a: [...'###'], A: ['#', '(A|)'] },
    copied: '1250ms A',
  });
  expect(started).toEqual(['a at 0', 'a at 250', 'a at 750', 'A at 1000', 'A at 1250']);
  expect(reported).toBe('aaaA');
});

test('a map that runs again after its output was copied is not copied twice', () => {
  const { started } = check({ finished: 'a---A', copies: { a: ['-(a|)'] }, copied: '-a' });
  expect(started).toEqual(['a at 0']);
});

test("a failure of the reduce's own disk is neither retried nor reported against the map", () => {
  const error = new Error('The disk is full.');
  const result = check({ finished: 'a', copies: { a: ['--#'] }, copied: '--#', error });
  expect(result).toEqual({ started: ['a at 0'], reported: '' });
});
