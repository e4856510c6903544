/* In these marble diagrams a character is one millisecond, and a time such as `15s` is a pause. */
import { HowdahError, readSettings } from '@howdah/contracts';
import { VirtualClock } from '@howdah/simulator';
import { describe, expect, test } from 'vitest';
import { renewals } from '../src/client/lease-renewer.js';
import { NameNodeCaller } from '../src/client/namenode-caller.js';
import { heartbeats } from '../src/datanode/heartbeats.js';
import { hdfsSettings } from '../src/settings.js';
import { marbles } from './support/marbles.js';

describe("a DataNode's heartbeats", () => {
  // prettier-ignore
  test.each([
    ['keep their interval',                 'h-|',     '----h---h---h---h'],
    ['are skipped while one is being sent', 'h-----|', '----h-------h----'],
    ['end at the first failure',            'h#',      '----h#'],
  ])('%s', (_, send, expected) => marbles(({ cold, expectObservable, clock }) => {
    expectObservable(heartbeats(4, () => cold(send), clock), '18ms !').toBe(expected);
  })());
});

describe("a client's lease renewals (HDFS-14)", () => {
  const counts = { 0: 0, 1: 1, 2: 2 };

  // prettier-ignore
  test.each([
    ['come every 15 s while a file is open',  '1 39999ms 0',             'r|',       '15s r 14999ms r'],
    ['are not put off by a second file',      '1 9999ms 2 9999ms 0',     'r|',       '15s r'],
    ['start again with the next file',        '1 9999ms 0 9999ms 1 20s 0', 'r|',     '35s r'],
    ['are skipped while one has no answer',   '1 49999ms 0',             'r 20s |',  '15s r 29999ms r'],
  ])('%s', (_, openFiles, renew, expected) => marbles(({ hot, cold, expectObservable, clock }) => {
    const renewals$ = renewals(hot(openFiles, counts), () => cold(renew), clock);
    expectObservable(renewals$, '100s !').toBe(expected);
  })());
});

test('a call to the NameNode doubles its pause after each failure, up to a second', async () => {
  const [clock, { signal }, times] = [new VirtualClock(), new AbortController(), []];
  const caller = new NameNodeCaller('client', clock, readSettings(hdfsSettings, {}), signal);
  async function method() {
    if (times.push(clock.elapsedMs) < 9) throw new HowdahError('NOT_READY', 'It is starting.');
  }
  await clock.run(caller.ask(method, {}));
  const pausesMs = times.slice(1).map((ms, n) => ms - times[n]);
  expect(pausesMs).toEqual([20, 40, 80, 160, 320, 640, 1000, 1000]);
});
