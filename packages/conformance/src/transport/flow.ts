import type { Connection } from '@howdah/contracts';
import { expectBytes, expectCode, Violation } from '../expect.js';
import { KIB, MIB, payload } from '../payloads.js';
import { clause, expectCarried, expectRoundTrip, type TransportSubject } from './subject.js';

/** More than any sensible buffers hold, the kernel's included. */
const MAX_UNREAD_BYTES = 64 * MIB;
const FRAME_BYTES = 256 * KIB;
/** A sender counts as waiting once another connection has made this many round trips meanwhile. */
const QUIET_ROUND_TRIPS = 20;

/** A sender that nobody reads, and that has come to wait. */
interface Stalled {
  /** What it sends, over and over. */
  readonly frame: Uint8Array;
  /** How many it has sent, the one that waits included. */
  readonly frames: number;
  /** The `send` that waits. */
  readonly sending: Promise<void>;
}

/** Sends until a `send` waits. Time is told by traffic, so it works on a virtual clock too. */
async function stall({ pair, trial }: TransportSubject, sender: Connection): Promise<Stalled> {
  const pendulum = await pair();
  const frame = payload(FRAME_BYTES);
  for (let frames = 1; frames * FRAME_BYTES <= MAX_UNREAD_BYTES; frames++) {
    const sending = sender.send(frame);
    let isSettled = false;
    void Promise.allSettled([sending]).then(() => (isSettled = true));
    for (let trips = 0; !isSettled; trips++) {
      if (trips === QUIET_ROUND_TRIPS) return { frame, frames, sending };
      await expectRoundTrip(pendulum);
      await trial.pause();
    }
    await sending;
  }
  throw new Violation(`send went on resolving with ${MAX_UNREAD_BYTES / MIB} MiB unread.`);
}

/** Backpressure. */
export const flowClauses = [
  clause({
    id: 'NET-20',
    level: 'MUST',
    text: 'While nobody reads, `send` comes to wait before 64 MiB are unread. It resolves when the reader catches up, and nothing is lost.',
    reason: 'Otherwise a fast map and a slow reduce fill the memory between them.',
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
    text: 'A sender that waits holds up neither the other direction nor any other connection.',
    reason: 'Acknowledgements flow back against the data, and one slow reader is not everyone.',
    async check(subject) {
      const { dial } = await subject.listen();
      const [near, far] = await dial();
      await stall(subject, near);
      await expectCarried([far, near], [payload(MIB)]);
      await expectRoundTrip(await dial());
    },
  }),
  clause({
    id: 'NET-22',
    level: 'MUST',
    text: 'A `send` that waits settles when either end closes. If it fails, the code is `CONNECTION_LOST`.',
    reason: 'A writer must not wait for ever on a DataNode that has gone.',
    examples: [{ closer: 'sender' }, { closer: 'reader' }],
    async check(subject, { closer }) {
      const [near, far] = await subject.pair();
      const { sending } = await stall(subject, near);
      (closer === 'sender' ? near : far).close();
      await sending.catch(() => expectCode('The waiting send', () => sending, 'CONNECTION_LOST'));
    },
  }),
];
