import type { Connection } from '@howdah/contracts';
import fc from 'fast-check';
import { needsModule } from '../clause.js';
import { expectBytes, expectThat } from '../expect.js';
import { MIB, payload, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { streamFrames, type Behaviour } from './behaviours.js';
import {
  expectEnd,
  expectPrefix,
  expectRoundTrip,
  expectSentOrLost,
  expectStillEnded,
  frameMaker,
} from './deliveries.js';
import { connectIfPossible } from './named-connections.js';
import { startPeer, type Peer } from './peer.js';
import { MAX_UNREAD_BYTES, stall } from './stall.js';
import { clause, inCase, reachesNetwork, SIDES, type TransportSubject } from './subject.js';

const LAST_CONNECTS = 5;

/** What our end of a connection is doing when the peer is killed. */
interface Situation {
  readonly peer: Behaviour;
  /** Whether we have sent until a `send` waits. */
  readonly isStalled?: boolean;
  /** Whether we send a little just before the kill. If the peer never takes it, the system resets. */
  readonly sendsLast?: boolean;
  /** Whether we read all the time, or only once the peer is gone. */
  readonly isReading?: boolean;
}

const situations: Readonly<Record<string, Situation>> = {
  'a waiting receive': { peer: 'ignore', isReading: true },
  'no call waiting': { peer: 'ignore' },
  'a waiting receive, and a frame just sent': { peer: 'ignore', isReading: true, sendsLast: true },
  'a frame just sent': { peer: 'ignore', sendsLast: true },
  'frames being read': { peer: 'stream', isReading: true },
  'frames unread': { peer: 'stream' },
  'a waiting send': { peer: 'ignore', isStalled: true },
  'a waiting send, and frames unread': { peer: 'stream', isStalled: true },
};

/** Sends, without a `receive`, until that fails. */
async function expectSendsToFail(end: Connection): Promise<void> {
  const frame = frameMaker(MIB)(0);
  for (let sent = MIB; await expectSentOrLost(end.send(frame)); sent += MIB) {
    expectThat(sent <= MAX_UNREAD_BYTES, `send still resolves after ${sent / MIB} MiB.`);
  }
}

/** Expects whole frames of the peer's stream, if it sends one, and then the end for good. */
async function expectPrefixAndEnd(end: Connection, peer: Behaviour): Promise<void> {
  const frameAt = peer === 'stream' ? streamFrames() : () => undefined;
  await underClause('NET-27', () => expectPrefix(end, frameAt));
  await expectStillEnded(end);
}

/** Expects a connection that is being made while its listener dies to fail, or to end. */
async function expectNoConnection(subject: TransportSubject, { address }: Peer): Promise<void> {
  const near = await connectIfPossible(subject, address);
  if (near) await expectEnd('receive, on a connection made just before the kill,', near.receive());
}

/** What the survivor sees. One kill ends a connection in each situation, on each side. */
export const killedPeerClause = clause({
  id: 'NET-47',
  level: 'MUST',
  text: 'If the process at the other end is killed, at any moment, the connection ends within 15 s. `receive` gives whole frames and then `undefined`, and `send` settles as after a `close`. Nothing else is thrown, and listeners and other connections keep working.',
  reason:
    'A TaskTracker kills tasks as a matter of course, and daemons must outlive their clients.',
  needs: needsModule(reachesNetwork),
  isCostly: true,
  given: fc.record({
    afterFrames: fc.nat(20),
    afterTurns: fc.nat(30),
    isStoppedFirst: fc.boolean(),
  }),
  examples: [
    { afterFrames: 4, afterTurns: 20, isStoppedFirst: true },
    { afterFrames: 9, afterTurns: 0, isStoppedFirst: false },
  ],
  runs: 1,
  async check(subject, { afterFrames, afterTurns, isStoppedFirst }) {
    const peer = await startPeer(subject);
    const bystander = await peer.server.connectPair();
    const cases = [];
    for (const side of SIDES) {
      for (const [name, situation] of Object.entries(situations)) {
        const end = await peer.open(side, situation.peer);
        const stalled = situation.isStalled ? await stall(subject, end) : undefined;
        cases.push({ ...situation, which: `As the ${side}, with ${name}`, end, stalled });
      }
    }
    // The kill comes after some frames of this stream.
    const [stream, frameAt] = [await peer.open('server', 'stream'), streamFrames()];

    async function killSoon(): Promise<void> {
      for (const index of upTo(afterFrames)) {
        expectBytes(`Frame ${index + 1}`, await stream.receive(), frameAt(index));
      }
      await peer.remote.startConnecting(peer.server.listener.address, LAST_CONNECTS);
      if (isStoppedFirst) peer.signal('SIGSTOP');
      const lastCalls = Promise.all([
        ...lastSenders.map((end) => expectSentOrLost(end.send(payload(8)))),
        ...upTo(LAST_CONNECTS).map(() => expectNoConnection(subject, peer)),
      ]);
      const kill = async (): Promise<void> => {
        for (let turn = 0; turn < afterTurns; turn++) await subject.trial.pause();
        await peer.kill();
      };
      await Promise.all([lastCalls, kill()]);
    }
    const lastSenders = cases.filter(({ sendsLast }) => sendsLast).map(({ end }) => end);
    const killed = killSoon();

    const checks = cases.map(({ which, end, peer: behaviour, isReading, stalled }) =>
      inCase(which, async () => {
        if (!isReading) await killed;
        if (stalled && (await expectSentOrLost(stalled.sending))) await expectSendsToFail(end);
        await expectPrefixAndEnd(end, behaviour);
      }),
    );
    await Promise.all([killed, ...checks]);
    await inCase('After the kill', async () => {
      await expectRoundTrip(bystander);
      await expectRoundTrip(await peer.server.connectPair());
      await peer.server.untilAllNamedOrEnded();
    });
  },
});
