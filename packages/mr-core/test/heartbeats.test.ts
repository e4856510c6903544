import { BehaviorSubject, map, NEVER, type Observable } from 'rxjs';
import { TestScheduler, type RunHelpers } from 'rxjs/testing';
import { expect, test } from 'vitest';
import { heartbeats } from '../src/tasktracker/heartbeats.js';

/** Each character is one millisecond. A digit is a `responseId`, and `#` is a call that fails. */
interface Marbles {
  /** When an attempt ends, and the tracker wants a heartbeat at once. */
  due?: string;
  /** The answer to each heartbeat in turn, counted from when it is sent. */
  answers: string[];
  /** The answer to each long poll in turn. Later ones never return. */
  polls?: string[];
  /** How long reinitializing takes. */
  reinit?: string;
  /** Expected: when heartbeats are sent. Each has the id of the response that it acknowledges. */
  sent: string;
  /** Expected: when responses are passed on to the tracker. */
  emitted: string;
  /** When the tracker stops. */
  stop: string;
}

const INTERVAL_MS = 5;

/** Checks the marbles, and returns what else the stream did. */
function check(marbles: Marbles) {
  const clock = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
  const log = { statuses: [], acknowledged: [], reasons: [], pollsAtMs: [] };
  const sent: string[] = [];
  clock.run(({ cold, hot, expectObservable }: RunHelpers) => {
    const inTurn = (list: string[] = []): (() => Observable<string>) => {
      const rest = [...list];
      return () => (rest.length > 0 ? cold(rest.shift(), undefined, new Error('No.')) : NEVER);
    };
    const [nextAnswer, nextPoll] = [inTurn(marbles.answers), inTurn(marbles.polls)];
    const isDue$ = new BehaviorSubject(false);
    hot(marbles.due ?? '-').subscribe(() => isDue$.next(true));
    let statusCount = 0;
    const responses$ = heartbeats({
      // The list of jobs stands for the tracker's state, and is different each time.
      status: () => ({ jobs: [statusCount++] }) as never,
      send({ responseId, jobs }) {
        sent[clock.now()] = String(responseId);
        log.statuses.push(...jobs);
        return nextAnswer().pipe(map((id) => ({ responseId: Number(id), actions: [] })));
      },
      onAnswered: ({ jobs }) => log.acknowledged.push(...jobs),
      awaitRequest() {
        log.pollsAtMs.push(clock.now());
        return nextPoll();
      },
      reinitialize: inTurn([marbles.reinit]),
      report: ({ reason }) => log.reasons.push(reason),
      isDue$,
      intervalMs: INTERVAL_MS,
      clock,
    });
    const ids$ = responses$.pipe(map(({ responseId }) => String(responseId)));
    expectObservable(ids$, marbles.stop).toBe(marbles.emitted);
  });
  expect(Array.from(sent, (id) => id ?? '-').join('')).toBe(marbles.sent.trim());
  return log;
}

test('an idle tracker sends a heartbeat at once, and then one interval after each response', () => {
  check({
    answers: ['-(1|)', '---(2|)', '-(3|)'],
    sent: '   0-----1-------2',
    emitted: '-1-------2-----3',
    stop: '   ------------------!',
  });
});

test('a change is sent at once, and the interval starts again (MR-13)', () => {
  check({
    answers: ['-(1|)', '-(2|)', '-(3|)'],
    due: '    ---x',
    sent: '   0--1-----2',
    emitted: '-1--2-----3',
    stop: '   ------------!',
  });
});

test('changes during a heartbeat wait for its response, and then share one heartbeat', () => {
  check({
    answers: ['----(1|)', '-(2|)', '-(3|)'],
    due: '    -xx',
    sent: '   0---1-----2',
    emitted: '----12-----3',
    stop: '   -------------!',
  });
});

test('the JobTracker gets a heartbeat at once by answering the long poll (MR-13)', () => {
  const { pollsAtMs } = check({
    answers: ['-(1|)', '-(2|)', '-(3|)'],
    polls: ['--(x|)'],
    sent: '   0--1-----2',
    emitted: '-1--2-----3',
    stop: '   ------------!',
  });
  expect(pollsAtMs).toEqual([1, 3]);
});

test('a long poll that fails is opened again only after the next response', () => {
  const { pollsAtMs } = check({
    answers: ['-(1|)', '-(2|)'],
    polls: ['-#'],
    sent: '   0-----1',
    emitted: '-1-----2',
    stop: '   ---------!',
  });
  expect(pollsAtMs).toEqual([1, 7]);
});

test('a heartbeat with no response is sent again unchanged, and reported once (MR-23)', () => {
  const { statuses, acknowledged, reasons } = check({
    answers: ['-(1|)', '-#', '-#', '-(2|)', '-(3|)'],
    due: '    ---------x',
    sent: '   0-----1-----1-----12',
    emitted: '-1-----------------23',
    stop: '   ----------------------!',
  });
  expect(statuses).toEqual([0, 1, 1, 1, 2]);
  expect(acknowledged).toEqual([0, 1, 2]);
  expect(reasons).toEqual(['Cannot reach the JobTracker. No.']);
});

test('a tracker that is told to reinitialize sends nothing until it has, then rejoins (MR-11)', () => {
  const { reasons } = check({
    answers: ['-(1|)', '-(0|)', '-(1|)'],
    reinit: '--------(x|)',
    due: '    ---------x',
    sent: '   0-----1--------0',
    emitted: '-1-------------01',
    stop: '   ------------------!',
  });
  expect(reasons).toEqual([expect.stringMatching(/reinitializes/)]);
});
