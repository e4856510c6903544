import { jobId, type CoordinatorOptions } from '@howdah/contracts';
import { defaultCoordinator, defaultSpeculation } from '@howdah/policies';
import { fifo } from '@howdah/scheduler-fifo';
import { describe, expect, test } from 'vitest';
import { readJobControl } from '../src/control-settings.js';
import { Dispatcher } from '../src/jobtracker/dispatcher.js';
import { JobInProgress } from '../src/jobtracker/job/job-in-progress.js';
import { FakeTracker } from './transcripts/fake-tracker.js';

const PATH = { scheme: 'hdfs', path: '/unused' };
const MAP = 'attempt_197001010000_0001_m_000000_0';

/** A dispatcher and one tracker, around Howdah's coordinator with the members that `change` gives. */
function setUp(change = (_inner, _count): object => ({})) {
  const events = [];
  const report = (event) => void events.push(event);
  const options = {
    ...{ heartbeatMs: 300, trackerExpiryMs: 10_000, tickMs: 1000 },
    ...{
      blacklisting: { maxFaults: 4, windowMs: 1 },
      scheduler: fifo(),
      speculation: defaultSpeculation(),
    },
  } as CoordinatorOptions;
  const counts = { made: 0, closed: 0 };
  function factory(given) {
    const inner = defaultCoordinator(given);
    const own = { step: (message) => inner.step(message), close: () => void counts.closed++ };
    return { ...own, ...change(inner, ++counts.made) };
  }
  const dispatcher = new Dispatcher(factory, options, report);
  const slots = { map: 1, reduce: 1 };
  const tracker = new FakeTracker({
    host: 'node1',
    rack: '/a',
    address: 'node1',
    life: '1',
    slots,
  });
  let jobs = 0;

  function submit(changes = {}): JobInProgress {
    const splits = [{ file: PATH, offset: 0, sizeBytes: 1, nodes: [] }];
    const submission = {
      ...{ id: jobId(0, ++jobs), name: 'job', user: 'ann', submittedMs: 0, restarts: 0 },
      ...{ jobDir: PATH, output: PATH, cache: [], splits, maps: 1, reduces: 0, conf: {} },
      ...{ settings: readJobControl({}), needs: { map: { slots: 1 }, reduce: { slots: 1 } } },
    };
    const job = new JobInProgress({ ...submission, ...changes }, report);
    dispatcher.add(job);
    dispatcher.start(job, 0);
    return job;
  }

  function beat(changes = {}) {
    const response = dispatcher.heartbeat(tracker.nextHeartbeat(changes), 0);
    tracker.receive(response);
    return response;
  }
  const faults = () => events.filter(({ type }) => type === 'policy.fault');
  return { dispatcher, tracker, counts, submit, beat, faults };
}

/** The first coordinator answers each heartbeat with `answer()`. */
const answering = (answer) => (inner, count) =>
  count > 1
    ? {}
    : { step: (message) => (message.type === 'heartbeat' ? answer() : inner.step(message)) };

const fail = () => {
  throw new Error('Out of ideas.');
};

test.each([
  ['1', false],
  ['0', true],
])('with a slow start of %s, a free reduce slot brings another heartbeat: %s', (share, isAsked) => {
  const { dispatcher, submit, beat } = setUp((inner) => ({
    // It leaves the reduce waiting.
    step: (message) =>
      inner.step(message).filter((order) => !/_r_/.test(order.attempt ?? order.task)),
  }));
  const settings = readJobControl({ 'mapred.reduce.slowstart.completed.maps': share });
  submit({ reduces: 1, settings });
  expect(beat().actions).toMatchObject([{ kind: 'LAUNCH_TASK' }]);
  expect(dispatcher.trackers.get('node1').isHeartbeatRequested).toBe(isAsked);
});

describe('a job on an idle cluster', () => {
  const ignoring = (action) => (inner) => ({
    step: (message) => inner.step(message).filter((order) => order.action !== action),
  });

  test.each([
    ['launch', {}, 'task_197001010000_0001_m_000000 needs an attempt, and none is launched.'],
    ['commit', { m0_0: 'COMMIT_PENDING' }, `${MAP} waits for the coordinator's order to commit.`],
    ['nothing', {}, undefined],
  ])('whose coordinator leaves out %s says what it waits for', (action, news, reason) => {
    const { dispatcher, submit, beat } = setUp(ignoring(action));
    const job = submit();
    beat();
    if (action === 'commit') beat(news);
    const seen = Array.from({ length: 11 }, () => {
      dispatcher.tick(0);
      if (action !== 'launch') beat();
      return job.status().diagnostics;
    });
    expect([seen[8], seen[10]]).toEqual([undefined, reason]);
  });
});

describe('a coordinator that is at fault', () => {
  test('fails every running job with the clause and the message, and none of its orders is sent', () => {
    const launch = { action: 'launch', attempt: MAP };
    const { submit, beat, faults } = setUp(
      answering(() => [launch, { action: 'accept', attempt: MAP }]),
    );
    const jobs = [submit(), submit()];
    expect(beat().actions).toEqual([]);
    const message = `It accepted ${MAP}, which is still RUNNING.`;
    for (const job of jobs) {
      expect(job.outcome).toEqual({
        state: 'FAILED',
        reason: `the coordinator is at fault (COORD-8). ${message}`,
      });
      expect(job.isReadyToFinish).toBe(true);
    }
    expect(faults()).toEqual([
      { type: 'policy.fault', port: 'coordinator', clause: 'COORD-8', reason: message },
    ]);
  });

  test('is closed, and the next job runs under a new one', () => {
    const { submit, beat, counts } = setUp(answering(fail));
    const first = submit();
    beat();
    expect(first.outcome.reason).toContain('It failed on a heartbeat message. Out of ideas.');
    beat();
    expect(counts).toEqual({ made: 1, closed: 1 });

    const second = submit();
    expect(beat().responseId).toBe(0);
    expect(beat().actions).toMatchObject([{ kind: 'LAUNCH_TASK' }]);
    beat({ m0_0: 'SUCCEEDED' });
    expect(second.outcome.state).toBe('SUCCEEDED');
    expect(counts).toEqual({ made: 2, closed: 1 });
  });

  test('is not made over and over if it fails at every heartbeat, and its tracker can join', () => {
    const { beat, counts, faults, dispatcher } = setUp(() => ({ step: fail }));
    const ids = Array.from({ length: 5 }, () => beat().responseId);
    // A tracker that is told to reinitialize asks again at once, so a run of zeros would be a busy loop.
    expect(ids).toEqual([0, 1, 2, 3, 4]);
    expect(dispatcher.trackers.get('node1').isHeartbeatRequested).toBe(false);
    expect([counts.made, faults().length]).toEqual([1, 1]);
  });

  test('does not take the JobTracker with it if its close throws too', () => {
    const { submit } = setUp(() => ({ step: fail, close: fail }));
    expect(submit().outcome.state).toBe('FAILED');
  });

  test('fails the next job too if it cannot be made again', () => {
    const { submit } = setUp((_, count) => (count === 1 ? { step: fail } : fail()));
    submit();
    expect(submit().outcome.reason).toBe('the coordinator cannot be started. Out of ideas.');
  });

  test.each([
    ['a list with a hole', new Array(1), 'COORD-1', /gave the order undefined/],
    [
      "a kill of a task's id",
      [{ action: 'kill', attempt: 'task_1' }],
      'COORD-4',
      /not the id of an attempt/,
    ],
    [
      'skipping that the job has not allowed',
      [{ action: 'launch', attempt: MAP, skipping: { bad: [], suspect: [] } }],
      'COORD-26',
      /maxSkip is 0/,
    ],
    [
      'a report on no task',
      [
        {
          action: 'report',
          event: { type: 'task.straggling', task: 'task_197001010000_0001_m_9', reason: '' },
        },
      ],
      'COORD-1',
      /has no task/,
    ],
  ])('is one that answers with %s', (_, orders, clause, reason) => {
    const { submit, beat, faults } = setUp(answering(() => orders));
    submit();
    beat();
    expect(faults()).toMatchObject([{ clause, reason: expect.stringMatching(reason) }]);
  });
});

test('an optional field of an order may be null', () => {
  const { submit, beat } = setUp(
    answering(() => [{ action: 'launch', attempt: MAP, reason: null, skipping: null }]),
  );
  submit();
  expect(beat().actions).toMatchObject([{ task: { attempt: MAP, skipping: undefined } }]);
});

test('a coordinator that counts down the slots in its message changes nothing outside itself', () => {
  const { submit, beat, faults } = setUp(() => ({
    step: ({ slots }) =>
      slots?.map > 0 && slots.map-- ? [{ action: 'launch', attempt: MAP }] : [],
  }));
  submit();
  expect(beat().actions).toMatchObject([{ kind: 'LAUNCH_TASK' }]);
  expect(faults()).toEqual([]);
});

test('a misspelt capability is refused', () => {
  expect(() => setUp(() => ({ capabilities: ['speculative'] }))).toThrow(
    /any of locality, speculation/,
  );
});
