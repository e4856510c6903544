import { defaultSequence, findSequences, SEQUENCE_KINDS } from '@howdah/web-ui/views';
import { describe, expect, test } from 'vitest';
import { planOf, play } from '../../../simulator/src/index.js';
import { findSlots } from '../../src/trace/model/attempts.js';
import { judge } from './endings.js';
import { inOrder, transcript } from './support.js';

const SEEDS = Number(process.env.HOWDAH_TRACE_SEEDS ?? 12);

test(
  'in any run, every diagram has an ending, and each failure of its subject with its repair',
  async () => {
    const met = new Set();
    for (let seed = 1; seed <= SEEDS; seed++) {
      const { events } = await play(planOf(seed));
      const { faults, cases } = judge(events);
      expect(faults, `seed ${seed}`).toEqual([]);
      for (const name of cases) met.add(name);
      // A trace may stop anywhere, and a log may have lost its start.
      const half = events.length >> 1;
      for (const part of [events.slice(0, half), events.slice(half)]) {
        for (const { id, steps } of SEQUENCE_KINDS.flatMap((kind) => findSequences(part, kind))) {
          const ending = steps.findIndex(({ outcome }) => outcome);
          expect(ending, `${id} in half of seed ${seed}`).toBe(steps.length - 1);
        }
      }
    }
    expect([...met]).toEqual(
      expect.arrayContaining([
        'a failed read',
        'a node drops out',
        'a writer dies',
        'an open file: lease.recovered',
        'a checkpoint is repeated',
        'a task runs again',
        'a reduce that fails',
      ]),
    );
  },
  SEEDS * 20_000,
);

const stepsOf = (kind, ...bodies) =>
  transcript(defaultSequence(findSequences(inOrder(...bodies), kind)));
const down = (target, fault = 'crash') => ({ type: 'fault.injected', fault, target });

test('a read that gets no byte is shown before one that succeeds', () => {
  const located = (stream) => ({ type: 'file.located', stream, path: '/f', blocks: 1 });
  const received = { type: 'block.received', stream: 'a', block: 1, host: 'h', sizeBytes: 9 };
  const failed = { type: 'file.read-failed', stream: 'b', path: '/f' };
  const steps = stepsOf('read', located('a'), received, located('b'), failed);
  expect(steps.at(-1)).toBe('! Client: gives up');
});

describe('a checkpoint', () => {
  const step = (step, txid, reason = '') => ({ type: 'checkpoint.step', step, txid, reason });
  const whole = (txid) => ['rolled', 'merged', 'saved', 'installed'].map((it) => step(it, txid));
  const failed = { type: 'checkpoint.failed', reason: 'Nobody listens.' };

  test('that fails before its roll is shown first, with the one that follows', () => {
    const restart = { type: 'host.restarted', host: 'namenode' };
    const outage = [down('namenode'), failed, failed, restart];
    const steps = stepsOf('checkpoint', ...whole(1), ...outage, ...whole(5), ...whole(9));
    expect(steps.slice(0, 5)).toEqual([
      '! NameNode: crashes',
      '! SecondaryNameNode: the checkpoint fails 2 times',
      'NameNode: restarts',
      'SecondaryNameNode > NameNode: rollEditLog',
      'NameNode: starts a new log after edit 5',
    ]);
    expect(steps.at(-1)).toBe('NameNode: installs the new image');
  });

  test('that fails for good is shown before a success', () => {
    expect(stepsOf('checkpoint', ...whole(1), failed)).toEqual([
      '! SecondaryNameNode: the checkpoint fails',
      '! SecondaryNameNode: makes no later checkpoint in this trace',
    ]);
  });

  test("that is saved by hand is not part of the SecondaryNameNode's", () => {
    const manual = [step('rolled', 2), step('installed', 2, 'An administrator asked for it.')];
    const events = inOrder(step('rolled', 1), ...manual, step('merged', 1), failed, ...whole(3));
    const titles = findSequences(events, 'checkpoint').map(({ title }) => title);
    expect(titles).toEqual(['Checkpoint up to edit 3', 'Checkpoint up to edit 2']);
  });
});

describe('a write that is never closed', () => {
  const opened = {
    type: 'file.opened',
    stream: 's',
    path: '/a/f',
    by: 'create',
    source: 'client:w',
  };
  const change = (operation, path, to?) => ({ type: 'namespace.changed', operation, path, to });
  const recovered = (path) => ({ type: 'lease.recovered', path, sizeBytes: 7 });

  test("ends with its writer's death and the recovery of its lease, under its new name", () => {
    const rest = [change('rename', '/a', '/b'), down('w', 'kill'), recovered('/b/f')];
    expect(stepsOf('write', opened, ...rest).slice(1)).toEqual([
      '! Client: is killed',
      '! NameNode: recovers the writer’s lease',
      'NameNode: closes the file at 7 B',
    ]);
  });

  test('ends with its deletion, and not with what happens to another file', () => {
    const rest = [recovered('/a/f2'), change('delete', '/a'), down('w'), recovered('/a/f')];
    expect(stepsOf('write', opened, ...rest).slice(1)).toEqual([
      '! Client: never closes the file',
      '! NameNode: deletes the unfinished file',
    ]);
  });
});

describe('a job', () => {
  const job = 'job_202601010000_0001';
  const attempt = (name) => `attempt_202601010000_0001_${name}`;
  const assigned = (name) => ({ type: 'attempt.assigned', attempt: attempt(name), host: 'a' });
  const state = (state, reason = '', type = 'job.state') => ({ type, job, state, reason });
  const start = [state('RUNNING'), assigned('r_000000_0')];
  const killed = ['! JobClient > JobTracker: killJob, by ann', '! JobTracker: the job is KILLED'];
  const archived = {
    type: 'namespace.changed',
    operation: 'rename',
    path: `/mapred/system/${job}/job-outcome`,
    to: `/mapred/history/${job}.outcome`,
  };

  test('that is killed says so, even if the JobTracker dies before its last report', () => {
    const kill = state('KILLED', 'ann stopped it.', 'job.decided');
    expect(stepsOf('submission', ...start, kill, archived).slice(-2)).toEqual(killed);
  });

  test('that is killed says so in a trace with no job.decided', () => {
    const end = state('KILLED', 'ann stopped it.');
    expect(stepsOf('submission', ...start, archived, end).slice(-2)).toEqual(killed);
  });

  test('that succeeds without a task says so', () => {
    const ended = { type: 'attempt.ended', attempt: attempt('r_000000_0'), state: 'FAILED' };
    const givenUp = { type: 'task.given-up', task: 'task_202601010000_0001_r_000000' };
    expect(stepsOf('submission', ...start, ended, givenUp, state('SUCCEEDED')).slice(-3)).toEqual([
      '! JobTracker: r0_0 is FAILED',
      '! JobTracker: gives up on task r0',
      'JobTracker: the job is SUCCEEDED, without 1 task',
    ]);
  });

  test('that is refused has failed', () => {
    const [{ steps }] = findSequences(inOrder({ type: 'job.refused', job }), 'submission');
    expect(steps.at(-1)).toMatchObject({ label: 'refused', outcome: 'failed' });
  });

  test('that is resumed drops its shuffle, and launches the reduce again', () => {
    const rest = [down('jobtracker'), { type: 'job.resumed', job }, assigned('r_000000_1000')];
    expect(stepsOf('shuffle', ...start, ...rest).slice(1)).toEqual([
      '! JobTracker: crashes',
      '! Reduce r0_0: is dropped: the JobTracker restarted',
      'JobTracker > a: launch the reduce again as r0_1000',
    ]);
  });

  test('that is not resumed leaves no attempt running', () => {
    const events = [...start, state('FAILED')];
    expect(stepsOf('shuffle', ...events).at(-1)).toBe('! JobTracker: the job is FAILED');
    expect(findSlots(inOrder(...events))[0].attempts[0].outcome).toBe('KILLED');
  });
});
