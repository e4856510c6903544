import { HowdahError } from '@howdah/contracts';
import { expect, test } from 'vitest';
import { execPlacement, execScheduler, execSpeculation } from '../src/index.js';
import { RestartsByTime } from '../src/ports/restarts.js';
import { schedulerWire } from '../src/wire/scheduler.js';
import { answering, errorOf, start } from './support.js';

const counts = { total: 100_000, finished: 0, running: 0, runnable: 100_000, slotsEach: 1 };
const jobOf = (id) => ({
  ...{ id, user: 'ann', queue: 'default', priority: 'NORMAL', submittedMs: 1, conf: {} },
  tasks: { map: counts, reduce: counts },
  *candidates(type) {
    for (let index = 0; index < 100_000; index++)
      yield { task: type + index, locality: 'anywhere' };
  },
  runningAttempts: () => [{ attempt: 'a', host: 'node1', startedMs: 1 }].values(),
});
const slots = { map: { total: 4, free: 3 }, reduce: { total: 4, free: 0 } };
const tracker = { host: 'node1', rack: '/rack1', slots };
const viewOf = (...ids) => ({
  nowMs: 2,
  tracker,
  trackerCount: 1,
  clusterSlots: slots,
  jobs: ids.map(jobOf),
});

/** Notes each of its starts, and fails at any message that has `bad` in it. */
const touchy = `echo started >>starts; ${answering('case $line in *bad*) exit 1;; esac; echo []')}`;

test('a scheduler is shown as many candidates as there are free slots, and one at least', () => {
  const { part, logged } = start(execScheduler, answering('echo "$line" >&2; echo []'));
  part.assign(viewOf('job'));
  const sent = JSON.parse(logged[0]);
  expect(schedulerWire.assign.message.parse(sent)).toEqual(sent);
  const { candidates, runningAttempts } = sent.jobs[0];
  expect(candidates.map.map(({ task }) => task)).toEqual(['map0', 'map1', 'map2']);
  expect(candidates.reduce).toHaveLength(1);
  expect(runningAttempts.map).toHaveLength(1);
  expect(part).not.toHaveProperty('shares');
  expect(part).not.toHaveProperty('poolOf');
  expect(part).not.toHaveProperty('checkJobSubmission');
});

test('a scheduler may declare queues, refuse jobs and give pools and shares, which draw no seed', () => {
  const share = '[{"name":"n","terms":"t","jobs":["good"],"slots":{"map":1.5,"reduce":0}}]';
  const each = `case $line in *shares*) echo '${share}';; *pool-of*) echo '{"pool":"p"}';; *bad*) echo '{"refusal":"No."}';; *) echo {};; esac`;
  let draws = 0;
  const { part } = start(
    execScheduler,
    answering(each, '{"capabilities":["check-job","pool-of","shares"],"queues":["q"]}'),
    {
      random: { next: () => ++draws / 10 },
    },
  );
  const good = jobOf('good');
  expect(part.queues).toEqual(['q']);
  expect(() => part.checkJobSubmission(jobOf('bad'), [])).toThrow(/^No\.$/);
  part.checkJobSubmission(good, []);
  expect(part.shares([good], { map: 2, reduce: 2 })[0].jobs).toEqual([good]);
  expect(part.poolOf(good)).toBe('p');
  expect(draws).toBe(3);
});

test('a scheduler that has failed is started anew for a new job, and only then', () => {
  const { part, lines } = start(execScheduler, touchy);
  const error = errorOf(() => part.assign(viewOf('bad')));
  expect(errorOf(() => part.assign(viewOf('bad')))).toBe(error);
  expect(part.assign(viewOf())).toEqual([]);
  expect(lines('starts')).toHaveLength(1);
  expect(part.assign(viewOf('good'))).toEqual([]);
  expect(lines('starts')).toHaveLength(2);
});

test('the failure of a scheduler with no job is logged', () => {
  const { part, logged } = start(execScheduler, answering('exit 1'));
  expect([errorOf(() => part.assign(viewOf())).message]).toEqual(logged);
});

test('a speculation policy is started anew once for each job, and never after close', () => {
  const { part, lines } = start(execSpeculation, touchy);
  const ask = (job) => () => part.findStragglers({ nowMs: 1, job, type: 'map' });
  for (const job of ['bad1', 'bad2', 'bad1', 'bad2']) expect(ask(job)).toThrow('"taskType":"map"');
  part.close();
  expect(ask('good')).toThrow();
  expect(lines('starts')).toHaveLength(2);
});

test('a placement is started anew after a pause', () => {
  const { part, lines } = start(execPlacement, touchy);
  const error = errorOf(() => part.chooseTargets({ nowMs: 0, path: '/bad' }));
  expect(errorOf(() => part.sortForReading({ nowMs: 999 }))).toBe(error);
  expect(part.sortForReading({ nowMs: 1000 })).toEqual([]);
  expect(lines('starts')).toHaveLength(2);
});

test('a placement that keeps hanging is tried ever more rarely', () => {
  const failure = new HowdahError('DEADLINE_EXCEEDED', 'It hangs.');
  const restarts = new RestartsByTime({ failure, restart: () => undefined });
  const triedAt = [];
  for (let minute = 0; minute < 50; minute++) {
    const hang = () => {
      triedAt.push(minute);
      throw failure;
    };
    expect(() => restarts.call(60_000 * minute, hang)).toThrow(failure);
  }
  expect(triedAt).toEqual([0, 1, 3, 7, 15, 31, 47]);
});
