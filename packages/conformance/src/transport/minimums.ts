import { MAX_FRAME_BYTES, type Connection } from '@howdah/contracts';
import { expectBytes, expectEqual } from '../expect.js';
import { KIB, MIB, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import {
  echo,
  expectDelivered,
  expectEnd,
  expectRoundTrip,
  frameMaker,
  type Ends,
} from './deliveries.js';
import { listenForNames } from './named-connections.js';
import { expectCaughtUp, stall } from './stall.js';
import { clause, inCase } from './subject.js';
import { startCounting } from './counting.js';

const FRAMES = 150_000;
const STREAM_MIB = 4200;
const UNAWAITED_SENDS = 10_000;
const OPEN_CONNECTIONS = 1100;
/** Other systems refuse what does not fit in a backlog of 128, whatever the transport asks for. */
const CONNECTS_AT_ONCE = process.platform === 'linux' ? 275 : 100;
const LISTENERS = 130;
const LIFETIME_CONNECTIONS = 10_500;
/** A TCP caller that closes first holds its port for a minute, so most are closed by the server. */
const CLOSED_BY_CALLER = 1100;
const BATCH_CONNECTIONS = 50;

/** How much a transport must be able to carry. */
export const minimumClauses = [
  clause({
    id: 'NET-35',
    level: 'MUST',
    text: 'A connection carries at least 150,000 frames in each direction.',
    reason: 'A daemon keeps one connection for days, so a counter of frames must not run out.',
    isCostly: true,
    async check(subject) {
      const hasTime = startCounting();
      const [near, far] = await subject.pair();
      const frameOf = frameMaker(8);
      for (let sent = 0; sent < FRAMES && hasTime(); sent += 1000) {
        const frames = upTo(1000).map((index) => frameOf(sent + index, 4 + (index % 5)));
        await inCase(`After ${sent} frames each way`, () =>
          underClause('NET-10', () =>
            Promise.all([
              expectDelivered([near, far], frames),
              expectDelivered([far, near], frames),
            ]),
          ),
        );
      }
      // A count of unread bytes that is a little wrong for each frame is far off by now.
      await inCase('After many frames', async () =>
        expectCaughtUp(far, await stall(subject, near)),
      );
    },
  }),
  clause({
    id: 'NET-36',
    level: 'MUST',
    text: 'A connection carries at least 4,200 MiB, which is more than 32 bits can count.',
    reason: 'All the blocks that one DataNode sends to another may share a connection.',
    isCostly: true,
    async check({ pair }) {
      const hasTime = startCounting();
      const [near, far] = await pair();
      const frameOf = frameMaker(MIB);
      for (let sent = 0; sent < STREAM_MIB && hasTime(); sent += 10) {
        const frames = upTo(10).map((index) => frameOf(sent + index));
        await inCase(`After ${sent} MiB`, () => expectDelivered([near, far], frames));
      }
      await expectRoundTrip([near, far]);
    },
  }),
  clause({
    id: 'NET-37',
    level: 'MUST',
    text: 'A connection takes at least 10,000 calls of `send`, or 80 MiB, that are not awaited. However many small frames are unread, `send` may wait, but none is refused or lost.',
    reason: 'Thousands of calls share a connection, and none of them waits for the others.',
    isCostly: true,
    examples: [
      { frameBytes: 200, sends: UNAWAITED_SENDS },
      { frameBytes: MAX_FRAME_BYTES, sends: 5 },
      { frameBytes: 0, sends: 'until one waits' },
      { frameBytes: 5, sends: 'until one waits' },
    ] as { frameBytes: number; sends: number | 'until one waits' }[],
    async check(subject, { frameBytes, sends }) {
      const [near, far] = await subject.pair();
      if (sends === 'until one waits') {
        await expectCaughtUp(far, await stall(subject, near, frameBytes));
      } else {
        const others = await subject.pair();
        const frameOf = frameMaker(frameBytes);
        const frames = upTo(sends).map((index) => frameOf(index));
        const readLate = async (): Promise<void> => {
          for (let trips = 0; trips < 20; trips++) await expectRoundTrip(others);
          await expectCaughtUp(far, { frameAt: frameOf, frames: sends, sending, trial });
        };
        const { trial } = subject;
        const sending = Promise.all(frames.map((frame) => near.send(frame))).then(() => undefined);
        await Promise.all([sending, readLate()]);
      }
      await expectRoundTrip([near, far]);
    },
  }),
  clause({
    id: 'NET-38',
    level: 'MUST',
    text: 'A transport has at least 130 listeners open at once. A listener has at least 1,100 connections open at once, and takes 275 calls of `connect` at the same moment.',
    reason: 'Every task and daemon connects to the NameNode, and they all do so after its restart.',
    isCostly: true,
    examples: [
      { listeners: 1, connectionsEach: OPEN_CONNECTIONS },
      { listeners: LISTENERS, connectionsEach: 1 },
    ],
    async check(subject, { listeners, connectionsEach }) {
      const hasTime = startCounting();
      const servers = await Promise.all(upTo(listeners).map(() => listenForNames(subject)));
      const addresses = new Set(servers.map(({ listener }) => listener.address));
      expectEqual('The number of different addresses', addresses.size, listeners);
      const open: Ends[] = [];
      const wanted = servers.flatMap((server) => upTo(connectionsEach).map(() => server));
      while (wanted.length > 0 && hasTime()) {
        const calls = wanted.splice(0, CONNECTS_AT_ONCE).map((server) => server.connectPair());
        open.push(...(await inCase(`With ${open.length} open`, () => Promise.all(calls))));
      }
      const frameOf = frameMaker(8);
      async function use([near, far]: Ends, index: number): Promise<void> {
        await expectDelivered([far, near], [frameOf(index)]);
        await expectDelivered([near, far], [frameOf(index)]);
        far.close();
      }
      await inCase(`With ${open.length} open`, () => Promise.all(open.map(use)));
    },
  }),
  clause({
    id: 'NET-39',
    level: 'MUST',
    text: 'A transport makes, and a listener accepts, at least 10,500 connections one after another. One that stays open meanwhile keeps working.',
    reason: 'Each task connects anew, so whatever counts connections must count down again.',
    isCostly: true,
    async check({ transport, connect, trial }) {
      const hasTime = startCounting();
      const frameOf = frameMaker(8);
      let serve = echo;
      // Not through the subject, which would keep each connection until the trial ends.
      const listener = await transport.listen((far) => void serve(far));
      trial.defer(() => listener.close());
      const first = await connect(listener.address);
      await expectRoundTrip([first, first]);

      async function call(index: number): Promise<void> {
        const near = await transport.connect(listener.address);
        try {
          await near.send(frameOf(index));
          expectBytes('The answer', await near.receive(), frameOf(index));
          if (serve === answerOnce) await expectEnd('The next receive', near.receive());
        } finally {
          near.close();
        }
      }
      for (let made = 0; made < LIFETIME_CONNECTIONS && hasTime(); made += BATCH_CONNECTIONS) {
        if (made >= CLOSED_BY_CALLER) serve = answerOnce;
        const calls = upTo(BATCH_CONNECTIONS).map((index) => call(made + index));
        await inCase(`After ${made} connections`, () => Promise.all(calls));
      }
      await inCase('On the first connection', () =>
        expectDelivered([first, first], [frameMaker(KIB)(0)]),
      );
    },
  }),
];

async function answerOnce(far: Connection): Promise<void> {
  await Promise.allSettled([far.receive().then((frame) => frame && far.send(frame))]);
  far.close();
}
