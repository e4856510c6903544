import { MAX_FRAME_BYTES, type Address } from '@howdah/contracts';
import { sleep } from '@howdah/flow';
import { needsModule } from '../clause.js';
import { expectCode, expectEqual, expectThat } from '../expect.js';
import { KIB, MIB, payloads, upTo } from '../payloads.js';
import { underClause } from '../problems.js';
import { LAST_FRAMES, streamFrames } from './behaviours.js';
import { expectDelivered, expectEnd, expectFrames, expectRoundTrip } from './deliveries.js';
import { listenForNames } from './named-connections.js';
import { startPeer, type Peer } from './peer.js';
import { expectCaughtUp, stall } from './stall.js';
import { clause, inCase, reachesNetwork, SIDES, type TransportSubject } from './subject.js';
import { withTries } from './tries.js';

/** For how long a connection must survive a process that does not run. */
const MAX_STOPPED_MS = 3000;
/** A little less, since timers are late. */
const STOPPED_MS = 2750;
const MAX_STOPS = 3;
/** Enough for a transport that remembers failures to act on them. */
const FAILED_CALLS = 25;

/** A transport between two processes. */
export const processClauses = [
  clause({
    id: 'NET-46',
    level: 'MUST',
    text: 'Frames, waiting and closing work the same between two processes, whichever of them listens. A connection survives a process that does not run for 3 s.',
    reason: 'Daemons and tasks share no memory, and a busy task does not return to its event loop.',
    needs: needsModule(reachesNetwork),
    isCostly: true,
    async check(subject) {
      const peer = await startPeer(subject);
      const { address } = peer.server.listener;
      expectThat(peer.address !== address, `Both processes listen at ${address}.`);
      const frameAt = streamFrames();
      const lastFrames = upTo(LAST_FRAMES).map((index) => frameAt(index));
      for (const side of SIDES) {
        const end = await peer.open(side, 'echo');
        await inCase(`As the ${side}`, async () => {
          const sizes = [0, 1, 64 * KIB, 0, MIB + 1, MAX_FRAME_BYTES, 2];
          await expectDelivered([end, end], payloads(sizes));
          await stall(subject, await peer.open(side, 'ignore'));
          const closing = await peer.open(side, 'sendAndClose');
          await underClause('NET-23', () => expectFrames(closing, lastFrames));
          await underClause('NET-24', () => expectEnd('The next receive', closing.receive()));
        });
      }
      // After a stop that a busy machine has made too long, a transport may rightly have given up.
      for (let tries = 0; tries < MAX_STOPS; tries++) if (await checkStop(subject, peer)) return;
    },
  }),
  clause({
    id: 'NET-48',
    level: 'MUST',
    text: "A listener's address is in use for other processes too, until it closes or its process is killed. From then on, `connect` throws `CONNECTION_REFUSED`, and `listen` can use the address. Once any process listens there again, `connect` succeeds at once, however often it was refused.",
    reason:
      'A NameNode that was killed must come back at the address that its DataNodes know, and a second one must not take it from the first.',
    needs: needsModule(reachesNetwork),
    isCostly: true,
    async check(subject) {
      // Any program may take a port while it is free, but not time after time.
      await withTries(subject.trial, () => checkHandovers(subject));
    },
  }),
];

/** Stops the peer, and expects its connections to survive. Resolves to false if that proved nothing. */
async function checkStop(subject: TransportSubject, peer: Peer): Promise<boolean> {
  const { trial } = subject;
  trial.beginStep(() => 'the stop of the second process');
  const echoing = [await peer.open('caller', 'echo'), await peer.open('server', 'echo')];
  const idle = await peer.open('server', 'echo');
  for (const end of echoing) await expectRoundTrip([end, end]);

  const startMs = trial.clock.now();
  peer.signal('SIGSTOP');
  const stalls = Promise.all(
    echoing.map(async (end) => ({ end, stalled: await stall(subject, end) })),
  );
  await Promise.allSettled([stalls, sleep(trial.clock, STOPPED_MS)]);
  peer.signal('SIGCONT');
  const stoppedMs = trial.clock.now() - startMs;
  try {
    await inCase('After the second process was stopped for less than 3 s', async () => {
      for (const { end, stalled } of await stalls) await expectCaughtUp(end, stalled);
      await expectRoundTrip([idle, idle]);
    });
    return true;
  } catch (error) {
    if (stoppedMs < MAX_STOPPED_MS) throw error;
    return false;
  }
}

/** Passes addresses between two processes. What either has learnt about an address goes out of date. */
async function checkHandovers(subject: TransportSubject): Promise<void> {
  const peer = await startPeer(subject);
  const { remote, server } = peer;
  const ours = server.listener.address;
  const expectRefused = (address: Address): Promise<unknown> =>
    expectCode('connect', () => subject.connect(address), 'CONNECTION_REFUSED');
  await underClause('NET-3', async () => {
    for (let tries = 0; tries < FAILED_CALLS; tries++) {
      await expectCode('listen', () => subject.listen(peer.address), 'ADDRESS_IN_USE');
    }
    await expectCode('listen', () => remote.listen(ours), 'ADDRESS_IN_USE');
  });
  for (const side of SIDES) {
    const end = await inCase('After a second listen', () => peer.open(side, 'echo'));
    await expectRoundTrip([end, end]);
  }
  const unused = await remote.listen();
  await server.listener.close();
  for (let tries = 0; tries < FAILED_CALLS; tries++)
    await underClause('NET-4', () => expectRefused(ours));
  await underClause('NET-5', async () =>
    expectEqual("The second process's address", await remote.listen(ours), ours),
  );
  await inCase('Once another process listens where connect was refused', async () => {
    const end = await peer.open('caller', 'echo', ours);
    await expectRoundTrip([end, end]);
  });

  await peer.kill();
  await inCase('After the process that listened was killed', async () => {
    for (const address of [peer.address, ours]) await expectRefused(address);
    for (const address of [peer.address, unused, ours]) {
      const { listener, connectPair } = await listenForNames(subject, address);
      expectEqual("The new listener's address", listener.address, address);
      await expectCode('A second listen', () => subject.listen(address), 'ADDRESS_IN_USE');
      await expectRoundTrip(await connectPair());
    }
  });
}
