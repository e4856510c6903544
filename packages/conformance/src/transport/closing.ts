import fc from 'fast-check';
import { expectBytes, expectCode, expectThat } from '../expect.js';
import { KIB, MIB, payload, payloads, sizeLists } from '../payloads.js';
import { clause, expectEnd, expectFrames, expectRoundTrip, sendAll } from './subject.js';

const eitherEnd = [{ closer: 'caller' }, { closer: 'server' }];

/** How a connection ends. */
export const closingClauses = [
  clause({
    id: 'NET-23',
    level: 'MUST',
    text: 'Frames whose `send` has resolved still reach the reader after the sender closes, even if the sender has not read the frames sent to it.',
    reason:
      'A server sends an error and closes the connection, and the client must get that error.',
    given: fc.record({ frameSizes: sizeLists(128 * KIB), unreadBytes: fc.nat(KIB) }),
    examples: [
      { frameSizes: [1, 2, 3], unreadBytes: 0 },
      { frameSizes: [4 * MIB, 100 * KIB, 1], unreadBytes: MIB },
    ],
    async check({ pair }, { frameSizes, unreadBytes }) {
      const [[near, far], others] = [await pair(), await pair()];
      const frames = payloads(frameSizes);
      if (unreadBytes > 0) void Promise.allSettled([far.send(payload(unreadBytes))]);
      const readLate = async (): Promise<void> => {
        await expectRoundTrip(others);
        await expectFrames(far, frames);
      };
      await Promise.all([sendAll(near, frames).then(() => near.close()), readLate()]);
    },
  }),
  clause({
    id: 'NET-24',
    level: 'MUST',
    text: 'When one end closes, `receive` at the other end resolves to `undefined`, and so does every later `receive`. It never rejects.',
    reason: 'That is the only sign of the end, so every read loop depends on it.',
    examples: eitherEnd,
    async check({ pair }, { closer }) {
      const [near, far] = await pair();
      const [closing, other] = closer === 'caller' ? [near, far] : [far, near];
      const waiting = other.receive();
      closing.close();
      await expectEnd('A receive that was waiting', waiting);
      await expectEnd('A later receive', other.receive());
    },
  }),
  clause({
    id: 'NET-25',
    level: 'MUST',
    text: '`close` also ends a `receive` at the same end, without waiting for the other end.',
    reason:
      'A daemon closes the connection to stop its read loop when the other end does not respond.',
    examples: eitherEnd,
    async check({ pair }, { closer }) {
      const closing = (await pair())[closer === 'caller' ? 0 : 1];
      const waiting = closing.receive();
      closing.close();
      await expectEnd('A receive that was waiting', waiting);
      await expectEnd('A later receive', closing.receive());
    },
  }),
  clause({
    id: 'NET-26',
    level: 'MUST',
    text: '`send` throws `CONNECTION_LOST` after its own end has closed, or after its `receive` has reported the end of the connection.',
    reason: 'A frame that can never arrive must not look as if it had been sent.',
    async check({ pair }) {
      const [near, far] = await pair();
      near.close();
      await expectCode('send, after close,', () => near.send(payload(1)), 'CONNECTION_LOST');
      await expectEnd('receive at the other end', far.receive());
      await expectCode('send at the other end', () => far.send(payload(1)), 'CONNECTION_LOST');
    },
  }),
  clause({
    id: 'NET-27',
    level: 'MUST',
    text: 'If a connection is closed while frames are in transit, the frames received are complete, and are a prefix of the frames sent.',
    reason: 'Otherwise half a packet, or data with a gap, would be stored as if it were correct.',
    given: fc.record({ frameSizes: sizeLists(512 * KIB) }),
    examples: [{ frameSizes: [1, 5 * MIB, 2, MIB, 3] }],
    async check({ pair }, { frameSizes }) {
      const [near, far] = await pair();
      const frames = payloads(frameSizes);
      void Promise.allSettled(frames.map((frame) => near.send(frame)));
      near.close();
      for (let count = 0, frame; (frame = await far.receive()); count++) {
        expectThat(count < frames.length, `More than the ${frames.length} frames sent arrived.`);
        expectBytes(`Frame ${count + 1}`, frame, frames[count]!);
      }
    },
  }),
  clause({
    id: 'NET-28',
    level: 'MUST',
    text: 'Closing a connection again does nothing, and its listener keeps working.',
    reason:
      'The reader, the writer and a timeout may each close it, without knowing about the others.',
    async check({ listen }) {
      const { connectPair } = await listen();
      const [[near, far], others] = [await connectPair(), await connectPair()];
      for (const end of [near, near, far, far]) end.close();
      await expectRoundTrip(others);
      await expectRoundTrip(await connectPair());
    },
  }),
];
