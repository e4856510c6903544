import { sleep } from '@howdah/flow';
import type { Trial } from '../clause.js';
import { expectBytes } from '../expect.js';
import { MIB, payload } from '../payloads.js';
import { underClause } from '../problems.js';
import { startSecondProcess } from '../remote/second-process.js';
import { expectDelivered, expectRoundTrip } from './deliveries.js';
import { FAST_CLOCK } from './fast-clock.js';
import { locate } from './local-address.js';
import type { RemoteTransport } from './remote.js';
import { expectCaughtUp, stall } from './stall.js';
import { clause, inCase, startingWith, type TransportSubject } from './subject.js';

/** Just past the usual timeouts of 5 and 10 s. */
const LONG_WAIT_MS = 10_500;

/** The wait takes half of a deadline, so what comes before it and after it each get their own. */
async function waitLong(trial: Trial): Promise<void> {
  trial.beginStep(() => 'the long wait');
  await sleep(trial.clock, LONG_WAIT_MS);
  trial.beginStep(() => 'the calls after the long wait');
}

/** Looks for longer timeouts, in a process whose clock is fast. */
async function expectMinutesSurvived({
  transport,
  listen,
  trial,
}: TransportSubject): Promise<void> {
  if (trial.module === undefined) return;
  // Other transports may compare the clock with one that is not sped up, such as a file's time.
  if (transport.reach === 'network' && !(await locate((await listen()).listener.address))) return;
  const env = { [FAST_CLOCK]: '1' };
  const { remote } = await startSecondProcess<RemoteTransport>('transport', trial, env);
  // On a busy machine, the deadline for loading it may be too short on that clock.
  const [start] = await Promise.allSettled([remote.start()]);
  if (start.status === 'rejected') return;
  await inCase('After two minutes on a fast clock', () => remote.expectLongWaitSurvived());
}

/** What happens while one end does nothing for seconds. */
export const waitingClauses = [
  clause({
    id: 'NET-40',
    level: 'MUST',
    text: 'A connection or a listener stays usable however long it is idle, even before its first frame. A waiting `receive` goes on waiting.',
    reason:
      'A task may compute for minutes between two calls. Deadlines belong to the layer above.',
    isCostly: true,
    async check(subject) {
      const { pair, listen, trial } = subject;
      const minutes = expectMinutesSurvived(subject);
      // It is awaited last.
      minutes.catch(() => undefined);
      const [unused, used, reading] = [await pair(), await pair(), await pair()];
      const server = await listen();
      await underClause('NET-10', () => Promise.all([used, reading].map(expectRoundTrip)));
      const frame = payload(8);
      const receives = Promise.all(reading.map((end) => end.receive()));
      await Promise.race([waitLong(trial), receives]);
      await inCase('With a receive waiting at each end', async () => {
        void Promise.allSettled(reading.map((end) => end.send(frame)));
        for (const received of await receives) expectBytes('The next frame', received, frame);
      });
      await inCase('On a connection that was never used', () => expectRoundTrip(unused));
      await inCase('On a connection that was used before', () => expectRoundTrip(used));
      await inCase('At an idle listener', async () => expectRoundTrip(await server.connectPair()));
      await minutes;
    },
  }),
  clause({
    id: 'NET-41',
    level: 'MUST',
    text: 'While both ends are open, a sender waits for its reader however long that takes, and no frame is lost. Other connections work meanwhile, however many senders wait.',
    reason: 'A reduce stops reading while it merges, and a DataNode while its disk is busy.',
    isCostly: true,
    async check(subject) {
      const { connectPair } = await subject.listen();
      const waiting = [];
      for (const sender of ['caller', 'server', 'caller', 'server'] as const) {
        const [from, to] = startingWith(sender, await connectPair());
        waiting.push({ from, to, stalled: await stall(subject, from) });
      }
      const [near, far] = await connectPair();
      await underClause('NET-21', () => expectDelivered([near, far], [payload(MIB)]));
      // Both directions of this one are full.
      waiting.push({ from: near, to: far, stalled: await stall(subject, near) });
      waiting.push({ from: far, to: near, stalled: await stall(subject, far) });
      const few = await connectPair();
      const fewFrames = [payload(3), payload(100)];
      void Promise.allSettled(fewFrames.map((frame) => few[0].send(frame)));

      await waitLong(subject.trial);
      await Promise.all(waiting.map(({ to, stalled }) => expectCaughtUp(to, stalled)));
      for (const { from, to } of waiting) await expectRoundTrip([from, to]);
      for (const frame of fewFrames) expectBytes('A frame', await few[1].receive(), frame);
    },
  }),
];
