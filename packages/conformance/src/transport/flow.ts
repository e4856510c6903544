import { expectBytes, expectThat } from '../expect.js';
import { KIB, MIB, payload, upTo } from '../payloads.js';
import {
  expectDelivered,
  expectRoundTrip,
  expectSentOrLost,
  frameMaker,
  type Ends,
} from './deliveries.js';
import { expectCaughtUp, MAX_UNREAD_BYTES, stall } from './stall.js';
import { clause, eitherSender, startingWith, type Side, type TransportSubject } from './subject.js';

const SLOW_READS = 1200;
const SLOW_FRAME_BYTES = 4 * KIB;

/** A reader that takes one frame in each turn of the event loop must hold its sender back too. */
async function expectSlowedDown({ trial }: TransportSubject, [from, to]: Ends): Promise<void> {
  const frameAt = frameMaker(SLOW_FRAME_BYTES);
  let [sent, read, isReading] = [0, 0, true];
  async function send(): Promise<void> {
    while (isReading) {
      const isBounded = (sent - read) * SLOW_FRAME_BYTES < MAX_UNREAD_BYTES;
      expectThat(
        isBounded,
        'send should wait for a slow reader, but still resolves with 64 MiB unread.',
      );
      await from.send(frameAt(sent++));
    }
  }
  async function receive(): Promise<void> {
    while (isReading || read < sent) {
      expectBytes(`Frame ${read + 1}`, await to.receive(), frameAt(read));
      if (++read < SLOW_READS) await trial.pause();
      else isReading = false;
    }
  }
  await Promise.all([send(), receive()]);
}

/** Backpressure. */
export const flowClauses = [
  clause({
    id: 'NET-20',
    level: 'MUST',
    text: 'If the other end does not read, or reads slowly, `send` starts to wait before 64 MiB are unread. It resolves when the reader catches up, and nothing is lost.',
    reason: 'Otherwise the data from a fast map to a slow reduce would fill the memory.',
    examples: [
      { sender: 'caller', frameBytes: 256 * KIB },
      { sender: 'server', frameBytes: 256 * KIB },
      { sender: 'caller', frameBytes: 4 * MIB },
      { sender: 'server', frameBytes: KIB },
      { sender: 'caller' },
    ],
    async check(subject, { sender, frameBytes }: { sender: Side; frameBytes?: number }) {
      const [from, to] = await subject.pair(sender);
      if (frameBytes === undefined) return expectSlowedDown(subject, [from, to]);
      // The second time, the reader has read before and the sender has waited before.
      await expectCaughtUp(to, await stall(subject, from, frameBytes));
      await expectCaughtUp(to, await stall(subject, from));
      await expectRoundTrip([from, to]);
    },
  }),
  clause({
    id: 'NET-21',
    level: 'MUST',
    text: 'A waiting sender blocks neither the other direction nor any other connection.',
    reason:
      'Acknowledgements travel in the opposite direction to the data, and one slow reader must not slow down the others.',
    examples: eitherSender,
    async check(subject, { sender }) {
      const { connectPair } = await subject.listen();
      const earlier = startingWith(sender, await connectPair());
      const [near, far] = startingWith(sender, await connectPair());
      await stall(subject, near);
      await expectDelivered([far, near], [payload(MIB)]);
      await expectDelivered(earlier, [payload(MIB)]);
      await expectRoundTrip(await connectPair());
    },
  }),
  clause({
    id: 'NET-22',
    level: 'MUST',
    text: 'A waiting `send` settles when either end closes. If it fails, the code is `CONNECTION_LOST`.',
    reason: 'A writer must not wait forever for a DataNode that has stopped.',
    examples: [
      { sender: 'caller', closer: 'sender' },
      { sender: 'caller', closer: 'reader' },
      { sender: 'server', closer: 'reader' },
      { sender: 'server', closer: 'listener' },
    ],
    async check(subject, { sender, closer }: { sender: Side; closer: string }) {
      const { listener, connectPair } = await subject.listen();
      const [from, to] = startingWith(sender, await connectPair());
      const { sending, frameAt } = await stall(subject, from);
      const sends = [sending, ...upTo(3).map((index) => from.send(frameAt(index)))];
      const settled = Promise.all(sends.map(expectSentOrLost));
      void Promise.allSettled([{ sender: from, reader: to, listener }[closer]!.close()]);
      await settled;
    },
  }),
];
