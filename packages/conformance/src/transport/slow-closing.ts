import type { Connection } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { expectBytes, expectThat } from '../expect.js';
import { KIB, MIB, payload } from '../payloads.js';
import { underClause } from '../problems.js';
import { expectEnd, expectPrefix, expectRoundTrip, expectSentOrLost } from './deliveries.js';
import { startPeer } from './peer.js';
import { MAX_UNREAD_BYTES, stall } from './stall.js';
import { clause, inCase, startingWith, type Side, type TransportSubject } from './subject.js';

/** For how long a closed end must go on delivering. */
export const MIN_LINGER_MS = 3000;

/** One way for a sender to close with frames unread, and for its reader to be slow. */
interface SlowClose {
  readonly closer: Side | 'listener';
  readonly frameBytes: number;
  /** A `late` one does nothing at first. The others take a frame now and then, and one answers each. A `flooding` one is late, and sends all that it can. */
  readonly reader: 'late' | 'slow' | 'answering' | 'flooding';
  /** Whether the closed end goes on making every call, `close` included. */
  readonly callsAgain?: boolean;
  /** After this long it reads as fast as it can. The shorter times give a verdict on a busy machine too. */
  readonly slowMs: number;
}

const slowCloses: readonly SlowClose[] = [
  { closer: 'caller', frameBytes: 2 * KIB, reader: 'answering', slowMs: 600 },
  { closer: 'listener', frameBytes: 2 * KIB, reader: 'answering', slowMs: 1200 },
  { closer: 'server', frameBytes: 2 * KIB, reader: 'late', slowMs: 1200 },
  { closer: 'server', frameBytes: 100 * KIB, reader: 'answering', slowMs: 2200 },
  { closer: 'caller', frameBytes: 100 * KIB, reader: 'late', slowMs: 2200 },
  { closer: 'caller', frameBytes: 12 * KIB, reader: 'slow', slowMs: 2200 },
  { closer: 'caller', frameBytes: 2 * KIB, reader: 'late', slowMs: 2650 },
  { closer: 'listener', frameBytes: 2 * KIB, reader: 'late', slowMs: 2650 },
  { closer: 'server', frameBytes: 2 * KIB, reader: 'answering', slowMs: 2650 },
  { closer: 'caller', frameBytes: 100 * KIB, reader: 'flooding', slowMs: 1800 },
  { closer: 'caller', frameBytes: 100 * KIB, reader: 'answering', slowMs: 600, callsAgain: true },
  { closer: 'server', frameBytes: 100 * KIB, reader: 'answering', slowMs: 1200, callsAgain: true },
  { closer: 'listener', frameBytes: 100 * KIB, reader: 'late', slowMs: 1200, callsAgain: true },
];

/** Sends far more than any buffer holds, unless a `send` fails first. */
async function flood(end: Connection): Promise<void> {
  const frame = payload(MIB);
  for (let sent = 0; sent < 2.5 * MAX_UNREAD_BYTES; sent += MIB) await end.send(frame);
}

/** Fills a connection. Resolves to the rest of the check, so that all the cases can wait together. */
async function prepareSlowClose(
  subject: TransportSubject,
  { closer, frameBytes, reader, slowMs, callsAgain }: SlowClose,
): Promise<() => Promise<void>> {
  const { trial } = subject;
  const { listener, connectPair } = await subject.listen();
  const [from, to] = startingWith(closer === 'caller' ? closer : 'server', await connectPair());
  const { frameAt, frames } = await stall(subject, from, frameBytes);

  return async () => {
    // Timers count from the start of the event loop's turn, so the time is taken before that.
    const startMs = trial.clock.now();
    const elapsedMs = (): number => trial.clock.now() - startMs;
    await sleep(trial.clock, 1);
    if (closer === 'listener') void Promise.allSettled([listener.close()]);
    else from.close();
    if (reader === 'flooding') void Promise.allSettled([flood(to)]);

    let read = 0;
    while (elapsedMs() < slowMs) {
      await sleep(trial.clock, 100);
      if (callsAgain) {
        from.close();
        void Promise.allSettled([from.send(payload(8)), closer !== 'caller' && listener.close()]);
        await underClause('NET-25', () => expectEnd('receive, after close,', from.receive()));
      }
      const frame = reader === 'late' || reader === 'flooding' ? undefined : await to.receive();
      if (frame) expectBytes(`Frame ${read + 1}`, frame, frameAt(read++));
      if (reader === 'answering') void Promise.allSettled([to.send(payload(8))]);
    }
    read = await expectPrefix(to, (index) => (index < frames ? frameAt(index) : undefined), read);
    // On a busy machine the reader may have taken longer than the transport has to wait.
    expectThat(
      read >= frames - 1 || elapsedMs() >= MIN_LINGER_MS,
      `${frames - 1} sends had resolved before the close, but the connection ends after ${read} frames.`,
    );
  };
}

/** Closing while the other end is slow, or does nothing. */
export const slowClosingClauses = [
  clause({
    id: 'NET-42',
    level: 'MUST',
    text: 'After `close`, of a connection or of its listener, the frames whose `send` had resolved can be read for at least 3 s. That holds for a reader that starts late, reads slowly, or still sends, however much. Further calls at the closed end, such as a second `close`, change nothing.',
    reason:
      'A server closes as soon as its last `send` resolves, when megabytes may still be unread.',
    isCostly: true,
    async check(subject) {
      const checks = new Map<string, () => Promise<void>>();
      for (const one of slowCloses) {
        const which = `When the ${one.closer} closes${one.callsAgain ? ' and goes on making calls' : ''}, with frames of ${one.frameBytes} bytes and a reader that is ${one.reader} for ${one.slowMs} ms`;
        subject.trial.beginStep(() => 'filling a connection');
        checks.set(which, await prepareSlowClose(subject, one));
      }
      await underClause('NET-23', () =>
        Promise.all([...checks].map(([which, check]) => inCase(which, check))),
      );
    },
  }),
  clause({
    id: 'NET-43',
    level: 'MUST',
    text: "Closing does not depend on the other end, even if that neither reads nor closes, or its process is stopped. A connection's `close` settles its waiting calls at once. A listener's `close` resolves within 15 s, and the address is then free.",
    reason: 'A daemon must be able to stop and start again while one of its clients hangs.',
    isCostly: true,
    async check(subject) {
      const { listener, connectPair } = await subject.listen();
      const [[caller], [, accepted], [, left]] = [
        await connectPair(),
        await connectPair(),
        await connectPair(),
      ];
      const ends = [caller, accepted];
      const listeners = [listener];
      const sends = [];
      for (const end of [...ends, left]) sends.push((await stall(subject, end)).sending);
      if (subject.transport.reach === 'network' && subject.trial.module !== undefined) {
        const peer = await startPeer(subject);
        ends.push(await peer.open('caller', 'ignore'), await peer.open('server', 'ignore'));
        await peer.open('server', 'ignore');
        listeners.push(peer.server.listener);
        peer.signal('SIGSTOP');
      }

      const receives = ends.map((end) => expectEnd('A receive that was waiting', end.receive()));
      for (const end of ends) end.close();
      await underClause('NET-25', () => Promise.all(receives));
      await Promise.all([...listeners.map((one) => one.close()), ...sends.map(expectSentOrLost)]);
      for (const { address } of listeners) {
        const successor = await underClause('NET-5', () => subject.listen(address));
        await expectRoundTrip(await successor.connectPair());
      }
    },
  }),
];
