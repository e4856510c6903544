import type { Connection } from '@howdah/contracts';
import { expectBytes, expectCode, Violation } from '../expect.js';
import { KIB, MIB, payload } from '../payloads.js';
import { clause, expectDelivered, expectRoundTrip, type TransportSubject } from './subject.js';

/** More than any sensible buffers hold, the kernel's included. */
const MAX_UNREAD_BYTES = 64 * MIB;
const FRAME_BYTES = 256 * KIB;
/** A sender counts as waiting once another connection has made this many round trips meanwhile. */
const QUIET_ROUND_TRIPS = 20;

/** A sender whose frames are not being read, and whose `send` is now waiting. */
interface Stalled {
  /** What it sends, over and over. */
  readonly frame: Uint8Array;
  /** How many it has sent, the one that waits included. */
  readonly frames: number;
  /** The `send` that waits. */
  readonly sending: Promise<void>;
}

/** Sends until a `send` waits. It counts round trips in place of time, so it works on a virtual clock too. */
async function stall({ pair, trial }: TransportSubject, sender: Connection): Promise<Stalled> {
  const otherConnection = await pair();
  const frame = payload(FRAME_BYTES);
  for (let frames = 1; frames * FRAME_BYTES <= MAX_UNREAD_BYTES; frames++) {
    const sending = sender.send(frame);
    let isSettled = false;
    void Promise.allSettled([sending]).then(() => (isSettled = true));
    for (let trips = 0; !isSettled; trips++) {
      if (trips === QUIET_ROUND_TRIPS) return { frame, frames, sending };
      await expectRoundTrip(otherConnection);
      await trial.pause();
    }
    await sending;
  }
  throw new Violation(
    `send should wait for the reader, but still resolves with ${MAX_UNREAD_BYTES / MIB} MiB unread.`,
  );
}

/** Backpressure. */
export const flowClauses = [
  clause({
    id: 'NET-20',
    level: 'MUST',
    text: 'If the other end does not read, `send` starts to wait before 64 MiB are unread. It resolves when the reader catches up, and nothing is lost.',
    reason: 'Otherwise the data from a fast map to a slow reduce would fill the memory.',
    examples: [{ sender: 'caller' }, { sender: 'server' }],
    async check(subject, { sender }) {
      const [near, far] = await subject.pair();
      const [from, to] = sender === 'caller' ? [near, far] : [far, near];
      const { frame, frames, sending } = await stall(subject, from);
      for (let count = 1; count <= frames; count++) {
        expectBytes(`Frame ${count} of ${frames}`, await to.receive(), frame);
      }
      await sending;
      await expectRoundTrip([from, to]);
    },
  }),
  clause({
    id: 'NET-21',
    level: 'MUST',
    text: 'A waiting sender blocks neither the other direction nor any other connection.',
    reason:
      'Acknowledgements travel in the opposite direction to the data, and one slow reader must not slow down the others.',
    async check(subject) {
      const { connectPair } = await subject.listen();
      const [near, far] = await connectPair();
      await stall(subject, near);
      await expectDelivered([far, near], [payload(MIB)]);
      await expectRoundTrip(await connectPair());
    },
  }),
  clause({
    id: 'NET-22',
    level: 'MUST',
    text: 'A waiting `send` settles when either end closes. If it fails, the code is `CONNECTION_LOST`.',
    reason: 'A writer must not wait forever for a DataNode that has stopped.',
    examples: [{ closer: 'sender' }, { closer: 'reader' }],
    async check(subject, { closer }) {
      const [near, far] = await subject.pair();
      const { sending } = await stall(subject, near);
      (closer === 'sender' ? near : far).close();
      await sending.catch(() => expectCode('The waiting send', () => sending, 'CONNECTION_LOST'));
    },
  }),
];
