import type { Connection } from '@howdah/contracts';
import { withDeadline } from '@howdah/flow';
import { defaultDeadlineMs } from '@howdah/isolation';
import fc from 'fast-check';
import type { Capability } from '../clause.js';
import { KIB, payload, payloads, sizeLists, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import {
  expectDelivered,
  expectEnd,
  expectFrames,
  expectPrefix,
  expectRoundTrip,
  expectSentOrLost,
  expectStillEnded,
  sendAll,
} from './deliveries.js';
import { locate } from './local-address.js';
import { connectIfPossible, listenForNames, type NamingServer } from './named-connections.js';
import { Relay, type Cut, type Shape } from './relay.js';
import { clause, inCase, type TransportSubject } from './subject.js';

/** Starts a relay to a listener. It throws if the address shows no place to pass bytes on to. */
async function startRelay({ trial }: TransportSubject, address: string): Promise<Relay> {
  const local = await locate(address);
  if (!local) throw new Error(`There is no port or socket in ${address}.`);
  const relay = await Relay.start(local);
  trial.defer(() => relay.close());
  return relay;
}

/** A transport may rightly refuse an address that it did not make, so that is tried with a gentle relay. */
const worksThroughRelay: Capability<TransportSubject> = {
  description:
    'an address with a TCP port on loopback or the path of a Unix socket, which a relay can replace with its own',
  async isDeclaredBy(subject) {
    if (subject.transport.reach !== 'network') return false;
    const server = await listenForNames(subject);
    async function tryRelay(): Promise<boolean> {
      const relay = await startRelay(subject, server.listener.address);
      const [near, far] = await server.connectPair(relay.address);
      await expectDelivered([near, far], [payload(4 * KIB)]);
      await expectDelivered([far, near], [payload(4 * KIB)]);
      return Object.values(relay.passedBytes).every((bytes) => bytes >= 4 * KIB);
    }
    const { clock } = subject.trial;
    return withDeadline(clock, defaultDeadlineMs() / 4, 'a relay', tryRelay()).catch(() => false);
  },
};

type ShapedFrames = Shape & { readonly frameSizes: number[] };

const SMALL_SIZES = [3, 0, 1, 130, 0, 0, 300, 2];
const shapes: ShapedFrames[] = [
  ...[1, 2, 3, 5, 7].map((size) => ({ pieceSizes: [size], frameSizes: SMALL_SIZES })),
  // Long frames have longer headers. A tiny piece now and then splits those too.
  { pieceSizes: [...upTo(24).map(() => 1), 70_000], frameSizes: upTo(6).map(() => 69_990) },
  { pieceSizes: [1460], frameSizes: [200 * KIB, 1, 64 * KIB, 1456, 1457, 0] },
  { delayMs: 20, frameSizes: upTo(3000).map((index) => index % 7) },
  { delayMs: 20, frameSizes: [1, 100 * KIB, 0, 2, 70 * KIB, 3] },
];

/** The frames that a cut falls among. The last is longer than any cut lets through. */
const CUT_SIZES = [3, 0, 9, 200, 100 * KIB];
const CUT_OFFSETS = [...upTo(36), 100, 230, 240, 1000, 64 * KIB, 100 * KIB];
const HANDSHAKE_OFFSETS = [0, 1, 2, 3, 5, 9, 17, 33, 65, 120];

/** Sends frames that the cut will interrupt, and expects what is left of those from the other end. */
async function expectCutShort(end: Connection, frames: readonly Uint8Array[]): Promise<void> {
  await Promise.all([
    ...frames.map((frame) => expectSentOrLost(end.send(frame))),
    underClause('NET-27', () => expectPrefix(end, (index) => frames[index])),
  ]);
  await expectStillEnded(end);
}

async function cutAmongFrames(
  subject: TransportSubject,
  server: NamingServer,
  cut: Cut,
): Promise<void> {
  const relay = await startRelay(subject, server.listener.address);
  const ends = await server.connectPair(relay.address);
  relay.planCut(cut);
  const frames = payloads(CUT_SIZES);
  await Promise.all(ends.map((end) => expectCutShort(end, frames)));
}

async function cutWhileConnecting(subject: TransportSubject, cuts: readonly Cut[]): Promise<void> {
  const frames = payloads([KIB]);
  const accepted: Promise<void>[] = [];
  const { address } = await subject.serve((far) => {
    accepted.push(expectCutShort(far, frames));
    accepted.at(-1)!.catch(() => undefined);
  });
  async function call(cut: Cut): Promise<void> {
    const relay = await startRelay(subject, address);
    relay.planCut(cut);
    const near = await connectIfPossible(subject, relay.address);
    if (near) await expectCutShort(near, frames);
  }
  await inCase('With a cut among the first bytes', async () => {
    await Promise.all(cuts.map(call));
    await Promise.all(accepted);
    const near = await subject.connect(address);
    await expectFrames(near, frames);
  });
}

/** A stream of bytes that is split, joined, delayed or cut. */
export const roughNetworkClauses = [
  clause({
    id: 'NET-44',
    level: 'MUST',
    text: 'Frames arrive the same however the network splits, joins or delays the bytes, from the first byte of a connection to its last.',
    reason: 'On loopback one write is usually one read. Between machines it is not.',
    needs: worksThroughRelay,
    isCostly: true,
    given: fc.record<ShapedFrames>({
      pieceSizes: fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 }),
      frameSizes: sizeLists(KIB),
    }),
    examples: [...shapes, { delayMs: 1200, pieceSizes: [6, Infinity], frameSizes: [20] }],
    runs: 4,
    async check(subject, { frameSizes, ...shape }) {
      const frames = payloads(frameSizes);
      let accept!: (far: Connection) => void;
      const accepted = new Promise<Connection>((resolve) => (accept = resolve));
      const exchange = (end: Connection): Promise<unknown> =>
        Promise.all([...frames.map((frame) => end.send(frame)), expectFrames(end, frames)]);
      const relay = await startRelay(subject, (await subject.serve(accept)).address);
      // A handshake may have a deadline, so a long delay starts after it, and ends before the close.
      const brief = (shape.delayMs ?? 0) > 100 ? {} : shape;
      relay.shape = brief;
      const calling = subject.connect(relay.address);
      await underClause('NET-10', async () => {
        if (brief !== shape) await expectRoundTrip([await calling, await accepted]);
        relay.shape = shape;
        await Promise.all([calling.then(exchange), accepted.then(exchange)]);
      });

      relay.shape = brief;
      const [near, far] = [await calling, await accepted];
      const last = payloads([2, 0]);
      await underClause('NET-23', () =>
        Promise.all([sendAll(far, last).then(() => far.close()), expectFrames(near, last)]),
      );
      await underClause('NET-24', () => expectEnd('The next receive', near.receive()));
    },
  }),
  clause({
    id: 'NET-45',
    level: 'MUST',
    text: 'If the network ends or resets the stream at any byte, each end gets whole frames and then `undefined`, and `send` settles as after a `close`. Nothing else is thrown, and the listener keeps working.',
    reason: 'A broken connection must never deliver half a packet, or stop a daemon.',
    needs: worksThroughRelay,
    isCostly: true,
    examples: (['caller', 'server'] as const).flatMap((from) =>
      [false, true].map((isReset) => ({ from, isReset })),
    ),
    async check(subject, how) {
      const server = await listenForNames(subject);
      const cutAfter = (afterBytes: number): Promise<void> =>
        inCase(`With a cut after ${afterBytes} bytes`, () =>
          cutAmongFrames(subject, server, { ...how, afterBytes }),
        );
      await Promise.all(CUT_OFFSETS.map(cutAfter));
      await expectRoundTrip(await server.connectPair());
      await cutWhileConnecting(
        subject,
        HANDSHAKE_OFFSETS.map((afterBytes) => ({ ...how, afterBytes })),
      );
    },
  }),
];
