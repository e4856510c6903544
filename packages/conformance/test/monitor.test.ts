import { expect, test, vi } from 'vitest';
import { Monitor } from '../src/cluster/monitor.js';

const never = () => new Promise(() => undefined);
const eventOf = (type, timeMs = Date.now()) => ({ type, timeMs, source: 'node1', reason: 'Why.' });

function monitorWith(options) {
  const trial = { defer: () => undefined, beginStep: vi.fn() };
  return { trial, monitor: new Monitor(trial, options) };
}

test('a fault fails a step that succeeds, that fails for another reason, or that hangs', async () => {
  for (const work of [async () => 1, () => Promise.reject(new Error('It follows.')), never]) {
    const { monitor } = monitorWith();
    monitor.onEvent(eventOf('pipeline.failed'));
    await expect(monitor.step('the job', work)).rejects.toThrow(
      'In the job: node1 reports `pipeline.failed`: Why.',
    );
  }
});

test('an event that is read late is judged by the phase in which it happened', async () => {
  const { monitor } = monitorWith();
  const beforeKillMs = Date.now() - 1;
  monitor.enter('killed');
  monitor.onEvent(eventOf('datanode.disconnected'));
  expect(await monitor.step('the restart', async () => 'done')).toBe('done');
  monitor.onEvent(eventOf('datanode.disconnected', beforeKillMs));
  await expect(monitor.step('the job', async () => 'done')).rejects.toThrow('disconnected');
});

test.each([
  { idleMs: 0, begun: 1 },
  { idleMs: Infinity, begun: 2 },
])('with $idleMs ms to be idle, a wait begins its step $begun times', async ({ idleMs, begun }) => {
  const { monitor, trial } = monitorWith({ idleMs });
  await monitor.step(
    'the job',
    () => new Promise((resolve) => (monitor.poll = async () => resolve())),
  );
  expect(trial.beginStep).toHaveBeenCalledTimes(begun);
});
